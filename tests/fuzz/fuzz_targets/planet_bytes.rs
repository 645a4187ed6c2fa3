#![no_main]

mod routes;
mod saves;

use strum::VariantArray;
use wayfinder::planet::{Planet, PlanetCell, PlanetSearchMode, PlanetSearchOptions};
use wayfinder::queries::{find_path, is_reachable};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let _ = Planet::from_bytes(input);
    let Ok(mut planet) = Planet::from_bytes(&saves::mended(input)) else {
        return;
    };
    let bytes = planet.to_bytes().unwrap();
    assert_eq!(Planet::from_bytes(&bytes).unwrap().to_bytes().unwrap(), bytes);

    let [start, goal] = [0.0, 1.0].map(|face| PlanetCell { face, x: 0.0, z: 0.0 });
    routes::check_reach(&mut planet, [start, goal], &Default::default());
    for &mode in PlanetSearchMode::VARIANTS {
        let options = PlanetSearchOptions { mode, ..Default::default() };
        let route = find_path(&mut planet, start, goal, &options).unwrap();
        assert_eq!(route.cost.is_some(), is_reachable(&mut planet, start, goal, &options).unwrap());
    }
});
