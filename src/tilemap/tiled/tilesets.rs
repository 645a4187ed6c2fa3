//! The map's tilesets: which of them holds a gid, and reading each once.
//!
//! One that cannot be read fails the map only if a tile object needs it. Otherwise it says why it has no
//! tiles, so that a game which asks nothing of them still loads.

use super::element::{Element, quoted};
use super::files::resolve_path;
use super::objects::{Lack, Template};
use super::tileset::{Context, TilesetContents};
use super::types::Tileset;
use crate::base::error::{Error, Result, error};
use crate::base::memory::{self, Growable};
use crate::base::sort::sort_by_key;
use crate::tilemap::GID_MASK;
use std::collections::BTreeMap;

/// A template's tileset that the map does not list gets gids from here on, far above any that Tiled gives out.
const FIRST_SPARE_GID: u32 = 1 << 27;
const MIN_SPARE_GIDS: u32 = 1 << 12;

struct Entry<'a> {
    first_gid: u32,
    source: Option<String>,
    /// The element of one that is embedded in the map.
    embedded: Option<&'a Element>,
    contents: Option<Result<TilesetContents, Lack>>,
}

pub struct Tilesets<'a> {
    entries: Vec<Entry<'a>>,
    /// Indices into `entries`: the first with each of the map's own first gids, in rising order, and with each file.
    by_gid: Vec<(u32, usize)>,
    by_path: BTreeMap<String, usize>,
    next_spare_gid: u32,
}

/// A tile, and its gid among the map's own.
pub struct FoundTile<'a> {
    pub gid: u32,
    pub id: u32,
    pub tileset: Result<&'a TilesetContents, Lack>,
}

fn first_gid_of(tileset: &Element) -> Result<u32> {
    Ok(tileset.gid("firstgid").map_err(|error| error.about("A tileset".into()))?.unwrap_or(1))
}

fn no_tileset(gid: u32) -> Error {
    error!(InvalidInput, "no tileset holds its gid ", gid as usize, ".")
}

/// One spelling for each file.
fn key_of(path: &str) -> String {
    resolve_path("./", path)
}

impl<'a> Tilesets<'a> {
    pub fn of(map: &'a Element) -> Result<Self> {
        let (entries, by_gid, by_path) = Default::default();
        let mut tilesets = Self { entries, by_gid, by_path, next_spare_gid: FIRST_SPARE_GID };
        for element in map.children("tileset") {
            let (first_gid, source) =
                (first_gid_of(element)?, element.text("source").map(memory::copied).transpose()?);
            let key = source.as_deref().map(key_of);
            tilesets
                .add(Entry { first_gid, source, embedded: Some(element), contents: None }, key)?;
        }
        let entries = tilesets.entries.iter().enumerate();
        tilesets.by_gid =
            memory::collected(entries.map(|(index, entry)| (entry.first_gid, index)))?;
        sort_by_key(&mut tilesets.by_gid, |&entry| entry);
        tilesets.by_gid.dedup_by_key(|entry| entry.0);
        Ok(tilesets)
    }

    fn add(&mut self, entry: Entry<'a>, key: Option<String>) -> Result<usize> {
        let index = self.entries.len();
        memory::check_reserve()?;
        if let Some(key) = key.filter(|key| !self.by_path.contains_key(key)) {
            self.by_path.insert(key, index);
        }
        self.entries.try_push(entry)?;
        Ok(index)
    }

    /// `gid` has no flag bits. One that comes from a template counts in the template's own tilesets.
    pub fn find(
        &mut self,
        gid: u32,
        template: Option<&Template>,
        context: &mut Context,
    ) -> Result<FoundTile<'_>> {
        let (first_gid, index) = match template {
            Some(template) => self.find_in(template, gid, context)?,
            None => {
                let count = self.by_gid.partition_point(|entry| entry.0 <= gid);
                *self.by_gid[..count].last().ok_or_else(|| no_tileset(gid))?
            }
        };
        let (entry, id) = (&mut self.entries[index], gid - first_gid);
        let gid = entry.first_gid.saturating_add(id).min(GID_MASK);
        Ok(FoundTile { gid, id, tileset: entry.read(context).as_ref().map_err(Lack::clone) })
    }

    /// The first gid in the template, and the same tileset among the map's.
    fn find_in(
        &mut self,
        template: &Template,
        gid: u32,
        context: &mut Context,
    ) -> Result<(u32, usize)> {
        let mut best = None;
        for element in template.file.children("tileset") {
            let first = first_gid_of(element)?;
            if first <= gid && best.is_none_or(|(highest, _)| first > highest) {
                best = Some((first, element));
            }
        }
        let (first, element) = best.ok_or_else(|| no_tileset(gid))?;
        let source = element.text("source").map(|source| resolve_path(&template.path, source));
        context.work.charge(source.as_ref().map_or(0, String::len))?;
        let key = source.as_deref().map_or_else(|| format!("{}:{first}", template.path), key_of);
        if let Some(&index) = self.by_path.get(&key) {
            return Ok((first, index));
        }
        let contents =
            source.is_none().then(|| TilesetContents::read(element, &template.path, context));
        let mut entry = Entry { first_gid: self.next_spare_gid, source, embedded: None, contents };
        let count = entry.read(context).as_ref().map_or(0, |contents| contents.count);
        self.next_spare_gid = self.next_spare_gid.saturating_add(count.max(MIN_SPARE_GIDS));
        if self.next_spare_gid > GID_MASK {
            return Err(error!(LimitReached, "the templates' own tilesets use up all gids."));
        }
        Ok((first, self.add(entry, Some(key))?))
    }

    pub fn finish(self, context: &mut Context) -> Result<Vec<Tileset>> {
        let mut tilesets = memory::with_capacity(self.entries.len())?;
        for mut entry in self.entries {
            entry.read(context);
            let name = entry
                .embedded
                .and_then(|element| element.text("name"))
                .map(memory::copied)
                .transpose()?;
            let public = match entry.contents {
                Some(Ok(contents)) => contents.public,
                Some(Err(lack)) => {
                    let (missing_file, fault) =
                        lack.deferred().map_err(|error| error.about("A tileset".into()))?;
                    Tileset { name, missing_file, fault, ..Tileset::default() }
                }
                None => continue,
            };
            tilesets.push(Tileset { first_gid: entry.first_gid, source: entry.source, ..public });
        }
        Ok(tilesets)
    }
}

impl Entry<'_> {
    fn read(&mut self, context: &mut Context) -> &Result<TilesetContents, Lack> {
        self.contents.get_or_insert_with(|| match (&self.source, self.embedded) {
            (None, Some(element)) => TilesetContents::read(element, "", context),
            (source, _) => read_file(source.as_deref().unwrap_or_default(), context),
        })
    }
}

fn read_file(path: &str, context: &mut Context) -> Result<TilesetContents, Lack> {
    let Some(file) = context.files.load(path)? else {
        return Err(Lack::Missing(memory::copied(path)?));
    };
    if file.text("tilewidth").is_none() {
        return Err(error!(InvalidInput, "the file ", quoted(path), " is not a tileset.").into());
    }
    // A map may list one file many times.
    context.work.charge(file.weight())?;
    TilesetContents::read(&file, path, context)
}
