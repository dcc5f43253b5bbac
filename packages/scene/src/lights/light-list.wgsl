// The walk through all of a view's lights. A scene with many has clustered-lights.wgsl in its place.

struct LightList {
  ambient: Ambient,
  // The first row of the light that `nextLight` went to. It starts at the header, which comes before them.
  row: u32,
  lastRow: u32,
}

fn findLights(fragment: Fragment) -> LightList {
  let header = u32(view.lightHeaderRow);
  return LightList(Ambient(view.sky, view.ground), header, header + 4u * u32(view.lightCount));
}

fn isPastLastLight(list: LightList) -> bool {
  return list.row >= list.lastRow;
}

fn tryNextLight(list: ptr<function, LightList>) -> bool {
  list.row += 4u;
  return list.row <= list.lastRow;
}
