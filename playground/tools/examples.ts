/** The page's examples, made from the folders of ../examples. */

import { readdir, readFile } from "node:fs/promises";
import { join } from "node:path";

import { blank, type Draft, type Example } from "../page/draft.js";

export const FOLDER = "../examples";

/** `id` is the folder's name, and `fields` holds the form's values besides the files. */
const catalog: (Omit<Example, "draft"> & { fields?: Partial<Draft> })[] = [
  {
    id: "devices",
    title: "Devices",
    summary: "Pods ask for a device by its alias, and get the node’s real resource.",
    hint: "Try fixing the Deployment’s typo, or asking for two FPGA functions.",
  },
  {
    id: "crd-approval",
    title: "CRD approval",
    summary: "Only reviewed APIs enter protected groups.",
    hint: "Try removing an annotation, or setting it to “unapproved, still a draft”.",
  },
  {
    id: "crd-changes",
    title: "CRD changes",
    summary: "An update that breaks an approved API needs a new approval.",
    hint: "Try another review number in the annotation, or a higher maximum.",
    fields: { operation: "update" },
  },
  {
    id: "pods",
    title: "Pods",
    summary: "Delete, evict and exec depend on the state that kubectl shows.",
    hint: "Try asking as a member of the group sre, or adding evict to the rule’s operations and choosing it.",
    fields: { operation: "delete" },
  },
  {
    id: "workloads",
    title: "Workloads",
    summary: "One GPU cap for Deployments, Ray, Kubeflow, Spark and more, with the sum behind each verdict.",
    hint: "Try a maxReplicas of four, or none at all.",
  },
  {
    id: "hooks",
    title: "Hooks",
    summary: "See which of sealer’s hooks runs where, and catch those that never would.",
    hint: "Try misspelling an action, or planning a scale-down.",
    fields: { settings: "hooks:\n  mode: enforce # or warn, or ignore\n", hosts: "127.0.0.3" },
  },
];

export async function examples(): Promise<Example[]> {
  const all = catalog.map(async ({ fields, ...example }) => {
    const { settings, old, manifests } = await files(example.id);
    const texts = await Promise.all(manifests.map((file) => readFile(file, "utf8")));
    const draft = {
      ...blank,
      ...(settings && { settings: await readFile(settings, "utf8") }),
      ...(old && { old: await readFile(old, "utf8") }),
      manifests: texts.map((text) => `${text.trimEnd()}\n`).join("---\n"),
      ...fields,
    };
    return { ...example, draft };
  });
  return Promise.all(all);
}

/** The paths of an example's manifests, and of its settings and old objects if it has any. */
export async function files(id: string): Promise<{ settings?: string; old?: string; manifests: string[] }> {
  const names = (await readdir(join(FOLDER, id), { recursive: true })).sort();
  const paths = names
    .filter((name) => /\.yaml$|^Clusterfile$/.test(name) && name !== "tidewaiter-test.yaml")
    .map((name) => join(FOLDER, id, name));
  const [settings, old] = ["settings.yaml", "old.yaml"].map((name) =>
    paths.find((path) => path === join(FOLDER, id, name)),
  );
  return { settings, old, manifests: paths.filter((path) => path !== settings && path !== old) };
}
