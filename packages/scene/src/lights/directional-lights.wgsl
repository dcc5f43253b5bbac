// The walk through a view's lights, in a program that has no point or spot lights. See clustered-lights.wgsl.

struct LightList {
  ambient: Ambient,
  // How many lights the walk has gone to. The header comes before them, so this is also the place of the last.
  visited: u32,
}

fn findLights(fragment: Fragment) -> LightList {
  return LightList(Ambient(view.sky, view.ground), 0u);
}

fn isPastLastLight(list: LightList) -> bool {
  return list.visited >= u32(view.lightCount);
}

fn tryNextLight(list: ptr<function, LightList>) -> bool {
  list.visited++;
  return list.visited <= u32(view.lightCount);
}

fn readLight(list: LightList, fragment: Fragment) -> IncomingLight {
  let row = u32(view.lightHeaderRow) + 4u * list.visited;
  let toLight = -frameRows[row + 2u].xyz;
  return IncomingLight(toLight, frameRows[row + 1u].rgb * shadowAt(row, fragment, toLight));
}
