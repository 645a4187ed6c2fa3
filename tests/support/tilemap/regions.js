// What a shape covers, point by point.

function distanceToSegment(point, from, to) {
  const [across, down] = [to.x - from.x, to.y - from.y];
  const share =
    ((point.x - from.x) * across + (point.y - from.y) * down) / (across ** 2 + down ** 2 || 1);
  const clamped = Math.max(0, Math.min(1, share));
  return Math.hypot(point.x - from.x - clamped * across, point.y - from.y - clamped * down);
}

/** Whether a point lies in a shape that is grown by at least `slack` all round. */
export function holds(shape, point, slack) {
  const [x, y] = [point.x - shape.x, point.y - shape.y];
  if (shape.vertices) {
    const ends =
      shape.type === 'polygon'
        ? [...shape.vertices.slice(1), shape.vertices[0]]
        : shape.vertices.slice(1);
    const edges = ends.map((to, index) => [shape.vertices[index], to]);
    const crossed = edges.filter(
      ([from, to]) =>
        from.y > y !== to.y > y && x < from.x + ((y - from.y) * (to.x - from.x)) / (to.y - from.y),
    );
    return (
      (shape.type === 'polygon' && crossed.length % 2 === 1) ||
      edges.some((edge) => distanceToSegment({ x, y }, ...edge) <= slack)
    );
  }
  const [sine, cosine] = [Math.sin(shape.rotation ?? 0), Math.cos(shape.rotation ?? 0)];
  const [halfWidth, halfHeight] = [shape.width / 2, shape.height / 2];
  const local = {
    x: Math.abs(x * cosine + y * sine - halfWidth),
    y: Math.abs(y * cosine - x * sine - halfHeight),
  };
  if (shape.type === 'rect') return local.x <= halfWidth + slack && local.y <= halfHeight + slack;
  if (shape.type === 'ellipse')
    return (
      Math.hypot(local.x / halfWidth, local.y / halfHeight) <=
      1 + slack / Math.min(halfWidth, halfHeight)
    );
  const end = { x: 0, y: 0, [shape.axis ?? 'x']: shape.halfHeight ?? 0 };
  return distanceToSegment(local, { x: 0, y: 0 }, end) <= shape.radius + slack;
}
