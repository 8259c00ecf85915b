/** A draft in a URL's fragment: `#share=` and its JSON, gzipped, in base64url. */

import { type Draft, parseDraft, writeDraft } from "./draft.js";

const PREFIX = "#share=";

/** The limit on the unpacked size, since a short link can unpack to gigabytes. */
const MAX_MIB = 8;
const TOO_LARGE = `it holds more than ${MAX_MIB} MiB`;

export function isLink(fragment: string): boolean {
  return fragment.startsWith(PREFIX);
}

export async function toFragment(draft: Draft): Promise<string> {
  const json = new Blob([writeDraft(draft)]);
  if (json.size > MAX_MIB << 20) throw new RangeError(TOO_LARGE);
  const packed = await new Response(json.stream().pipeThrough(new CompressionStream("gzip"))).arrayBuffer();
  const base64 = btoa(Array.from(new Uint8Array(packed), (byte) => String.fromCharCode(byte)).join(""));
  return PREFIX + base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

export async function fromFragment(fragment: string): Promise<Draft> {
  let size = 0;
  const limit = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, controller) {
      size += chunk.length;
      if (size > MAX_MIB << 20) throw new RangeError(TOO_LARGE);
      controller.enqueue(chunk);
    },
  });
  try {
    const binary = atob(fragment.slice(PREFIX.length).replaceAll("-", "+").replaceAll("_", "/"));
    const packed = new Blob([Uint8Array.from(binary, (character) => character.charCodeAt(0))]);
    const json = packed.stream().pipeThrough(new DecompressionStream("gzip")).pipeThrough(limit);
    return parseDraft(await new Response(json).text());
  } catch (cause) {
    throw new Error(size > MAX_MIB << 20 ? TOO_LARGE : "it is damaged, or was cut short", { cause });
  }
}
