//! From a file's bytes to its tree of elements: the map's own, and the templates and tilesets that it
//! refers to.

use super::element::{Element, quoted};
use super::{json, xml};
use crate::base::error::{Error, Result, error};
use crate::base::memory::{self, Growable};
use std::collections::BTreeMap;
use std::rc::Rc;

const MAX_SOURCE_BYTES: usize = 256 << 20;

pub fn check_source_size(bytes: usize) -> Result<()> {
    if bytes <= MAX_SOURCE_BYTES {
        return Ok(());
    }
    Err(error!(LimitReached, "it has ", bytes, " bytes, but the limit is ", MAX_SOURCE_BYTES, "."))
}

/// Reads XML or JSON, in UTF-8 or UTF-16.
pub fn parse_file(source: &[u8]) -> Result<Element> {
    check_source_size(source.len())?;
    let widened;
    let text = match source {
        [0xff, 0xfe, ..] | [1..=0xff, 0, ..] | [0xfe, 0xff, ..] | [0, 1..=0xff, ..] => {
            widened = from_utf16(source)?;
            &widened
        }
        _ => str::from_utf8(source).map_err(|_| not_text())?,
    };
    let text = text.trim_start_matches('\u{feff}');
    let opening = text.trim_start();
    let cause = match opening.chars().next() {
        Some('<') => return xml::parse(text),
        Some('{') => return json::parse(text),
        None => "it is empty.",
        _ if json::is_comment(opening) => "it begins with a comment, which JSON does not allow.",
        _ if opening.starts_with("(function") => {
            "it is a JavaScript export. Save it as TMX or JSON."
        }
        _ if opening.starts_with("return {") => "it is a Lua export. Save it as TMX or JSON.",
        _ => "it is neither XML nor JSON. Pass the file's contents, and not its path.",
    };
    Err(error!(InvalidInput, cause))
}

fn not_text() -> Error {
    error!(
        InvalidInput,
        "it is not text in UTF-8 or UTF-16, or is cut in the middle of a character."
    )
}

fn from_utf16(source: &[u8]) -> Result<String> {
    let (pairs, []) = source.as_chunks() else {
        return Err(not_text());
    };
    let read = if matches!(source[0], 0 | 0xfe) { u16::from_be_bytes } else { u16::from_le_bytes };
    let mut text = String::new();
    text.try_reserve(3 * pairs.len()).map_err(|_| memory::OutOfMemory)?;
    for character in char::decode_utf16(pairs.iter().copied().map(read)) {
        text.push(character.map_err(|_| not_text())?);
    }
    Ok(text)
}

/// Gives the bytes of the file at a path relative to the map, or `None` if it is missing.
pub type Resolve<'a> = &'a mut dyn FnMut(&str) -> Result<Option<Vec<u8>>>;

/// Each file is asked for once.
pub struct FileCache<'a> {
    resolve: Resolve<'a>,
    files: Vec<Result<Option<Rc<Element>>>>,
    by_path: BTreeMap<String, usize>,
}

impl<'a> FileCache<'a> {
    pub fn new(resolve: Resolve<'a>) -> Self {
        Self { resolve, files: Vec::new(), by_path: BTreeMap::new() }
    }

    pub fn load(&mut self, path: &str) -> Result<Option<Rc<Element>>> {
        if let Some(&index) = self.by_path.get(path) {
            return self.files[index].clone();
        }
        let parse = |bytes: Vec<u8>| {
            parse_file(&bytes).map_err(|error| error.about(format!("the file {}", quoted(path))))
        };
        let file =
            (self.resolve)(path).and_then(|bytes| Ok(bytes.map(parse).transpose()?.map(Rc::new)));
        self.files.try_push(file.clone())?;
        self.by_path.insert(memory::copied(path)?, self.files.len() - 1);
        file
    }
}

/// Makes a path that was found in `file` relative to the map.
pub fn resolve_path(file: &str, path: &str) -> String {
    let is_absolute = path.starts_with('/') || path.contains(':');
    let Some((folder, _)) = file.rsplit_once('/').filter(|_| !is_absolute) else {
        return path.to_owned();
    };
    let mut parts: Vec<&str> = folder.split('/').collect();
    for part in path.split('/') {
        match (part, parts.last()) {
            (".", _) => {}
            ("..", Some(&last)) if !matches!(last, "." | ".." | "") => drop(parts.pop()),
            _ => parts.push(part),
        }
    }
    parts.join("/")
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Where a path leads from a map's folder, by walking it.
    fn walk(path: &str) -> Vec<&str> {
        let mut folders = vec!["m"; 12];
        for part in path.split('/') {
            match part {
                "." => {}
                ".." => drop(folders.pop()),
                _ => folders.push(part),
            }
        }
        folders
    }

    #[test]
    fn a_resolved_path_leads_where_the_two_paths_do_in_turn() {
        let mut random = fastrand::Rng::with_seed(3);
        let mut folder = || -> String {
            (0..random.usize(..5)).map(|_| ["a/", "b/", "./", "../"][random.usize(..4)]).collect()
        };
        for _ in 0..500 {
            let (first, second) = (folder(), folder());
            let resolved = resolve_path(&format!("{first}crate.tx"), &format!("{second}set.tsx"));
            assert_eq!(walk(&resolved), walk(&format!("{first}{second}set.tsx")));
        }
        assert_eq!(resolve_path("templates/crate.tx", "../sets/a.tsx"), "sets/a.tsx");
    }

    #[test]
    fn an_absolute_path_is_kept() {
        for path in ["/sets/../a.tsx", "C:/sets/a.tsx"] {
            assert_eq!(resolve_path("templates/crate.tx", path), path);
        }
    }

    #[test]
    fn both_formats_are_read_in_every_text_encoding() {
        for text in [r#"<map name="é𝄞"/>"#, r#"{"name":"é𝄞"}"#] {
            for text in [text.to_owned(), format!("\u{feff}{text}")] {
                let wide =
                    |order: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(order).collect();
                let sources: [Vec<u8>; 3] =
                    [text.bytes().collect(), wide(u16::to_le_bytes), wide(u16::to_be_bytes)];
                for source in sources {
                    assert_eq!(parse_file(&source).unwrap().text("name"), Some("é𝄞"));
                }
            }
        }
    }

    #[test]
    fn a_file_is_asked_for_once_even_if_it_is_missing() {
        let mut asked = Vec::new();
        let mut resolve = |path: &str| {
            asked.push(path.to_owned());
            Ok((path == "here").then(|| b"<tileset/>".to_vec()))
        };
        let mut files = FileCache::new(&mut resolve);
        for path in ["here", "gone", "here", "gone"] {
            assert_eq!(files.load(path).unwrap().is_some(), path == "here");
        }
        assert_eq!(asked, ["here", "gone"]);
    }
}
