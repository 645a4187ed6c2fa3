// Valid calls of a crowd, on either kind of map.

const at = (x, z) => ({ x, y: 0, z });

const agent = () => ({
  radius: 0.2,
  height: 1,
  maxSpeed: 2,
  maxAcceleration: 9,
  priority: 60,
  pushable: true,
  stopWithin: 0.5,
  links: 'auto',
  filter: { costs: { 1: 2 }, exclude: [9], linkKinds: [1] },
});

/** Agent 0 waits at a link, and the others have just been ordered. The map has been edited since. */
function populate({ target: map, edit }, side, [takeOff, landing]) {
  const crowd = map.crowd();
  crowd.setTarget(crowd.add(takeOff, { links: 'manual' }), landing);
  for (let count = 0; count < 3; count++) crowd.update(0.25);
  const ids = Array.from({ length: 4 * side }, (_, index) =>
    crowd.add(at(0.5 + (index % 3), 0.5), agent()),
  );
  crowd.setTarget(ids, landing);
  edit();
  return crowd;
}

/** `linkOf` gives the two ends of a link of the scene's map. */
export function crowdCalls(sceneOf, linkOf) {
  function save(side) {
    const scene = sceneOf(side);
    const crowd = populate(scene, side, linkOf(side));
    const bytes = crowd.toBytes();
    crowd.dispose();
    scene.dispose();
    return bytes;
  }
  const subject = {
    scene(side) {
      const scene = sceneOf(side);
      const crowd = populate(scene, side, linkOf(side));
      const dispose = () => {
        crowd.dispose();
        scene.dispose();
      };
      return { ...scene, target: crowd, state: () => crowd.toBytes(), dispose };
    },
    properties: ['positions', 'velocities', 'count'],
    calls: {
      add: () => [at(2.5, 0.5), agent()],
      remove: () => [1],
      configure: () => [1, { ...agent(), radius: 0.3 }],
      teleport: () => [1, at(2.5, 0.5)],
      setTarget: [() => [1, at(0.5, 2.5)], () => [[1, 2], at(0.5, 2.5)]],
      setVelocity: () => [1, { x: 1, z: 0 }],
      stop: () => [1],
      update: () => [0.05],
      agent: () => [0],
      finishLink: () => [0],
      toBytes: () => [],
      dispose: () => [],
    },
  };
  return { subject, crowd: [() => [{ maxPlans: 2 }], ({ side }) => [{ bytes: save(side) }]] };
}
