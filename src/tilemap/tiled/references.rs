//! The templates and tilesets that a map refers to. Each is asked for once, when a shape needs it.

use super::element::{Element, quoted};
use crate::base::error::Result;
use std::collections::HashMap;
use std::rc::Rc;

/// Gives the bytes of the file at a path relative to the map, or `None` if it is missing.
pub type Resolve<'a> = &'a mut dyn FnMut(&str) -> Result<Option<Vec<u8>>>;

pub struct References<'a> {
    resolve: Resolve<'a>,
    files: HashMap<String, Option<Rc<Element>>>,
}

impl<'a> References<'a> {
    pub fn new(resolve: Resolve<'a>) -> Self {
        Self { resolve, files: HashMap::new() }
    }

    pub fn load(&mut self, path: &str) -> Result<Option<Rc<Element>>> {
        if let Some(known) = self.files.get(path) {
            return Ok(known.clone());
        }
        let parse = |bytes: Vec<u8>| {
            Element::parse(&bytes)
                .map_err(|error| error.about(format!("the file {}", quoted(path))))
        };
        let file = (self.resolve)(path)?.map(parse).transpose()?.map(Rc::new);
        self.files.insert(path.to_owned(), file.clone());
        Ok(file)
    }
}

/// Makes a path that was found in `file` relative to the map.
pub fn beside(file: &str, path: &str) -> String {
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
