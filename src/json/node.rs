//! Reading one value of a document.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::fmt;
use std::ops::Range;

use super::scan::{ABSENT, Token, tag};
use super::{Document, Error, bytes};

/// The type of a JSON value.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    /// `null`, or a member that is not there.
    Null,
    /// `true` or `false`.
    Bool,
    /// A number of any size.
    Number,
    /// A string.
    String,
    /// An array.
    List,
    /// An object.
    Object,
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Null => "null",
            Self::Bool => "a boolean",
            Self::Number => "a number",
            Self::String => "a string",
            Self::List => "a list",
            Self::Object => "an object",
        })
    }
}

/// A value in a [`Document`], or a member that is absent from one.
///
/// Readers treat null as empty and return an [`Error`] for any other unexpected type.
#[derive(Clone, Copy)]
pub struct Node<'a> {
    pub(super) document: &'a Document<'a>,
    pub(super) index: usize,
}

impl<'a> Node<'a> {
    #[inline(always)]
    pub(super) fn new(document: &'a Document<'a>, index: usize) -> Self {
        Self { document, index }
    }

    #[inline(always)]
    pub(super) fn sibling(self, index: usize) -> Self {
        Self { index, ..self }
    }

    #[inline(always)]
    fn token(self) -> Token {
        self.document.tokens[self.index]
    }

    /// The index of the first token after this value.
    #[inline(always)]
    pub(super) fn end(self) -> usize {
        self.index + self.token().size()
    }

    pub(super) fn span(self) -> Range<usize> {
        let token = self.token();
        token.start as usize..token.end as usize
    }

    /// What tells this value from the others in its document, even from one with the same text.
    pub(crate) fn id(self) -> usize {
        self.index
    }

    /// How many keys and values it holds, at any depth.
    pub(crate) fn tokens(self) -> usize {
        self.token().size() - 1
    }

    /// The value's type.
    #[inline]
    pub fn kind(self) -> Kind {
        match self.token().tag() {
            tag::NULL => Kind::Null,
            tag::BOOL => Kind::Bool,
            tag::NUMBER => Kind::Number,
            tag::LIST => Kind::List,
            tag::OBJECT => Kind::Object,
            _ => Kind::String,
        }
    }

    /// Whether the value is null or absent.
    #[inline]
    pub fn is_null(self) -> bool {
        self.token().tag() == tag::NULL
    }

    /// Whether the member is absent, as opposed to written as `null`.
    pub fn is_absent(self) -> bool {
        self.index == ABSENT
    }

    /// Whether the value is null, absent, `{}` or `[]`.
    pub fn is_empty(self) -> bool {
        matches!(self.token().tag(), tag::NULL | tag::LIST | tag::OBJECT) && self.token().size() == 1
    }

    /// The value, or an absent one if it is empty.
    pub fn unless_empty(self) -> Self {
        if self.is_empty() { self.sibling(ABSENT) } else { self }
    }

    /// The value's JSON text, as it was written.
    pub fn raw(self) -> &'a str {
        if self.is_absent() { "null" } else { &self.document.text[self.span()] }
    }

    /// The member `key` of an object.
    pub fn field(self, key: &str) -> Result<Self, Error> {
        self.check_tag(tag::OBJECT, Kind::Object).map(|()| self.get(key))
    }

    /// Several members of an object, in one pass over it.
    pub fn fields<const N: usize>(self, keys: [&str; N]) -> Result<[Self; N], Error> {
        self.check_tag(tag::OBJECT, Kind::Object)?;
        let mut found = [ABSENT; N];
        self.fill(&keys, &mut found);
        Ok(found.map(|index| self.sibling(index)))
    }

    /// Puts the index of each key's value into `found`.
    fn fill(self, keys: &[&str], found: &mut [usize]) {
        // One bit for each length among `keys`. Most other keys are ruled out by that alone.
        let length_bit = |length: usize| 1_u64.wrapping_shl(length as u32);
        let lengths = keys.iter().fold(0, |bits, key| bits | length_bit(key.len()));
        self.each_key(|name, value| {
            let position = match name.tag() {
                tag::STRING if lengths & length_bit(name.text_length()) == 0 => None,
                tag::STRING => {
                    let name = &self.document.text.as_bytes()[name.between_quotes()];
                    keys.iter()
                        .position(|key| key.len() == name.len() && bytes::are_equal(name, key.as_bytes()))
                }
                _ => keys.iter().position(|key| self.sibling(value - 1).is_escaped(key)),
            };
            if let Some(position) = position {
                found[position] = value;
            }
        });
    }

    /// Calls `visit` with each key of an object, and the index of its value. It costs less fuel than [`Self::members`].
    #[inline(always)]
    fn each_key(self, mut visit: impl FnMut(Token, usize)) {
        let end = self.end();
        let mut rest = &self.document.tokens[self.index + 1..end];
        while let [name, value, ..] = rest {
            visit(*name, end - rest.len() + 1);
            rest = &rest[1 + value.size()..];
        }
    }

    /// The value at the end of a chain of members.
    pub fn at(self, keys: &[&str]) -> Result<Self, Error> {
        keys.iter().try_fold(self, |node, key| node.field(key))
    }

    /// The value at a dotted path, such as `spec.template`. The empty path leads to this value.
    pub fn at_path(self, path: &str) -> Result<Self, Error> {
        let (mut node, mut rest) = (self, path);
        while !rest.is_empty() {
            // `str::split` costs more to set up than a short path takes to read.
            let (key, tail) = rest.split_at(rest.bytes().position(|byte| byte == b'.').unwrap_or(rest.len()));
            (node, rest) = (node.field(key)?, tail.get(1..).unwrap_or_default());
        }
        Ok(node)
    }

    /// The member `key`, which is absent if this value is no object.
    pub fn get(self, key: &str) -> Self {
        let mut found = ABSENT;
        if self.token().tag() == tag::OBJECT {
            self.each_key(|name, value| {
                if self.sibling(value - 1).token_is(name, key) {
                    found = value;
                }
            });
        }
        self.sibling(found)
    }

    /// A member of the same document that is not there.
    pub(crate) fn absent(self) -> Self {
        self.sibling(ABSENT)
    }

    /// The member `key` of an object, which must not be null or absent.
    pub fn require(self, key: &str) -> Result<Self, Error> {
        let value = self.field(key)?;
        if value.is_null() {
            Err(self.error(format_args!("the key \"{key}\" is required")))
        } else {
            Ok(value)
        }
    }

    /// The elements of a list.
    pub fn items(self) -> Result<impl Iterator<Item = Self> + Clone + use<'a>, Error> {
        self.children(tag::LIST, Kind::List)
    }

    /// The keys and values of an object as they were written, nulls and repeated keys included.
    pub fn entries(self) -> Result<impl Iterator<Item = (Cow<'a, str>, Self)> + use<'a>, Error> {
        Ok(self.members()?.map(|(name, value)| (name.unescaped(), value)))
    }

    /// Like [`Self::items`], but a value of another type has none.
    pub fn items_or_empty(self) -> impl Iterator<Item = Self> + Clone + use<'a> {
        self.only_if(Kind::List).contents()
    }

    /// Like [`Self::entries`], but a value of another type has none.
    pub fn entries_or_empty(self) -> impl Iterator<Item = (Cow<'a, str>, Self)> + use<'a> {
        Members(self.only_if(Kind::Object).contents()).map(|(name, value)| (name.unescaped(), value))
    }

    /// Like [`Self::text`], but it is empty for a value of another type too.
    pub fn text_or_empty(self) -> Cow<'a, str> {
        if self.kind() == Kind::String { self.unescaped() } else { Cow::Borrowed("") }
    }

    fn only_if(self, kind: Kind) -> Self {
        if self.kind() == kind { self } else { self.absent() }
    }

    /// The members of an object in key order, without nulls. The last value of a repeated key wins.
    pub fn sorted(self) -> Result<BTreeMap<Cow<'a, str>, Self>, Error> {
        let mut sorted = BTreeMap::new();
        for (name, value) in self.entries()? {
            if value.is_null() {
                sorted.remove(&name);
            } else {
                sorted.insert(name, value);
            }
        }
        Ok(sorted)
    }

    /// The text of a string, which is empty for null.
    pub fn text(self) -> Result<Cow<'a, str>, Error> {
        match self.kind() {
            Kind::String => Ok(self.unescaped()),
            Kind::Null => Ok(Cow::Borrowed("")),
            _ => Err(self.mistyped("a string")),
        }
    }

    /// Whether the value is the string `text`.
    #[inline(always)]
    pub fn is(self, text: &str) -> bool {
        self.token_is(self.token(), text)
    }

    /// Whether the value is `true`.
    pub fn is_true(self) -> bool {
        self.raw() == "true"
    }

    /// A whole number, or `None` for null.
    pub fn int(self) -> Result<Option<i64>, Error> {
        match self.kind() {
            Kind::Null => Ok(None),
            Kind::Number => self
                .raw()
                .parse()
                .map(Some)
                .map_err(|_| self.error("expected a whole number that fits 64 bits")),
            _ => Err(self.mistyped("a whole number")),
        }
    }

    /// A boolean, or `None` for null.
    pub fn bool(self) -> Result<Option<bool>, Error> {
        match self.kind() {
            Kind::Null => Ok(None),
            Kind::Bool => Ok(Some(self.raw() == "true")),
            _ => Err(self.mistyped("true or false")),
        }
    }

    /// Whether two values are equal, whatever their key order, escapes and null members.
    pub fn same_as(self, other: Node<'_>) -> bool {
        if self.has_same_text(other) {
            return true;
        }
        match (self.kind(), other.kind()) {
            (Kind::String, Kind::String) => self.unescaped() == other.unescaped(),
            (Kind::List, Kind::List) | (Kind::Object, Kind::Object) => {
                self.all_pairs(other, &[], &|ours, theirs| ours.same_as(theirs))
            }
            _ => false,
        }
    }

    /// Whether two values are written in the same way.
    pub(crate) fn has_same_text(self, other: Node<'_>) -> bool {
        bytes::are_equal(self.raw().as_bytes(), other.raw().as_bytes())
    }

    /// The members of two objects in pairs, without nulls. A member that only one has is paired with an absent value.
    pub(crate) fn paired_with(self, other: Self) -> Vec<(Cow<'a, str>, Self, Self)> {
        self.aligned_with(other).unwrap_or_else(|| {
            let (mut ours, mut pairs) = (self.sorted().unwrap_or_default(), Vec::new());
            for (name, theirs) in other.sorted().unwrap_or_default() {
                let value = ours.remove(&name).unwrap_or(self.absent());
                pairs.push((name, value, theirs));
            }
            pairs.extend(ours.into_iter().map(|(name, value)| (name, value, other.absent())));
            pairs
        })
    }

    /// [`Self::paired_with`] with no sorting, if both objects have the same keys in the same order, and no null.
    fn aligned_with(self, other: Self) -> Option<Vec<(Cow<'a, str>, Self, Self)>> {
        let (mut theirs, mut pairs) = (other.members().ok()?, Vec::new());
        for (key, value) in self.members().ok()? {
            let (name, (their_key, their_value)) = (key.unescaped(), theirs.next()?);
            if !their_key.is(&name) || value.is_null() || their_value.is_null() {
                return None;
            }
            pairs.push((name, value, their_value));
        }
        theirs.next().is_none().then_some(pairs)
    }

    /// Whether two lists have the same length, or two objects the same keys, and every pair of values
    /// passes `test`. The keys in `ignored` are left out, and null counts as an empty object.
    pub(crate) fn all_pairs(
        self,
        other: Node<'_>,
        ignored: &[&str],
        test: &dyn Fn(Node<'_>, Node<'_>) -> bool,
    ) -> bool {
        if (self.kind(), other.kind()) == (Kind::List, Kind::List) {
            let (ours, theirs) = (self.contents(), other.contents());
            return ours.clone().count() == theirs.clone().count()
                && ours.zip(theirs).all(|(a, b)| test(a, b));
        }
        let (Ok(mut ours), Ok(mut theirs)) = (self.sorted(), other.sorted()) else { return false };
        for key in ignored {
            ours.remove(*key);
            theirs.remove(*key);
        }
        ours.keys().eq(theirs.keys()) && ours.values().zip(theirs.values()).all(|(a, b)| test(*a, *b))
    }

    /// Whether two objects differ in nothing but the members `keys`.
    pub(crate) fn same_except(self, other: Node<'_>, keys: &[&str]) -> bool {
        self.all_pairs(other, keys, &|ours, theirs| ours.same_as(theirs))
    }

    /// [`Self::is`], for a caller that already has this value's token.
    #[inline(always)]
    fn token_is(self, token: Token, text: &str) -> bool {
        if token.tag() != tag::STRING {
            return token.tag() == tag::ESCAPED_STRING && self.is_escaped(text);
        }
        let own = || self.document.text.as_bytes().get(token.between_quotes());
        token.text_length() == text.len() && own().is_some_and(|own| bytes::are_equal(own, text.as_bytes()))
    }

    /// Whether this string, which has escapes, is `text`.
    #[cold]
    #[inline(never)]
    fn is_escaped(self, text: &str) -> bool {
        self.unescaped() == text
    }

    /// The text of a value that is known to be a string.
    #[inline]
    pub(super) fn unescaped(self) -> Cow<'a, str> {
        if self.token().tag() == tag::STRING {
            return Cow::Borrowed(&self.document.text[self.token().between_quotes()]);
        }
        // The scan has checked every escape.
        Cow::Owned(serde_json::from_str(self.raw()).unwrap_or_default())
    }

    #[inline]
    pub(super) fn members(self) -> Result<Members<'a>, Error> {
        self.children(tag::OBJECT, Kind::Object).map(Members)
    }

    #[inline]
    pub(super) fn children(self, wanted: u32, kind: Kind) -> Result<Children<'a>, Error> {
        self.check_tag(wanted, kind).map(|()| self.contents())
    }

    /// An error unless the value has the tag `wanted` or is null.
    #[inline(always)]
    fn check_tag(self, wanted: u32, kind: Kind) -> Result<(), Error> {
        let tag = self.token().tag();
        if tag == wanted || tag == tag::NULL { Ok(()) } else { Err(self.not_a(kind)) }
    }

    #[cold]
    #[inline(never)]
    fn not_a(self, kind: Kind) -> Error {
        self.mistyped(&kind.to_string())
    }

    #[inline(always)]
    pub(super) fn contents(self) -> Children<'a> {
        Children { next: self.sibling(self.index + 1), end: self.end() }
    }
}

impl fmt::Debug for Node<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.raw())
    }
}

/// The elements of a list, or the keys and values of an object in turn.
#[derive(Clone)]
pub(super) struct Children<'a> {
    next: Node<'a>,
    end: usize,
}

impl<'a> Iterator for Children<'a> {
    type Item = Node<'a>;

    #[inline(always)]
    fn next(&mut self) -> Option<Node<'a>> {
        let child = self.next;
        if child.index >= self.end {
            return None;
        }
        self.next.index = child.end();
        Some(child)
    }
}

/// The keys of an object, each with its value.
#[derive(Clone)]
pub(super) struct Members<'a>(Children<'a>);

impl<'a> Iterator for Members<'a> {
    type Item = (Node<'a>, Node<'a>);

    #[inline(always)]
    fn next(&mut self) -> Option<Self::Item> {
        let key = self.0.next;
        if key.index >= self.0.end {
            return None;
        }
        let value = key.sibling(key.index + 1);
        self.0.next.index = value.end();
        Some((key, value))
    }
}
