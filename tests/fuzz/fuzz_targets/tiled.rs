//! What both Tiled targets do with an input.

use wayfinder::tilemap::shapes::{Frame, Touching, rasterise};
use wayfinder::tilemap::tiled::parse;

/// Parses an input that begins with `first`. What follows a zero byte is every file it refers to.
pub fn exercise(first: u8, input: &[u8]) {
    let mut files = input.splitn(2, |&byte| byte == 0);
    let Some(source) = files.next().filter(|source| source.first() == Some(&first)) else {
        return;
    };
    let other = files.next();
    let Ok(map) = parse(source, &mut |_| Ok(other.map(<[u8]>::to_vec))) else {
        return;
    };
    for layer in &map.tile_layers {
        assert_eq!(layer.data.len() as f64, layer.width * layer.height);
    }

    let objects = map.object_layers.into_iter().flat_map(|layer| layer.objects);
    let shapes: Vec<_> = objects.filter_map(|object| object.shape).collect();
    let frame = Frame {
        width: 20.0,
        height: 20.0,
        tile_width: map.tile_width,
        tile_height: map.tile_height,
        start_col: -3.0,
        start_row: 0.0,
    };
    for touching in [Touching::Blocked, Touching::Open] {
        let _ = rasterise(&frame, &shapes, touching);
    }
}
