// Keeps the slots whose sphere is in view. It takes two dispatches, so that they stay in order: with one atomic
// counter, meshes that overlap exactly would swap places from frame to frame.

struct Job {
  planes: array<vec4f, 6>,
  sphere: vec4f,
  count: u32,
  firstIndex: u32,
  indexCount: u32,
}

// What a workgroup found among its 256 members: how many are visible, and a bit for each.
struct Tally {
  count: u32,
  masks: array<u32, 8>,
}

@group(0) @binding(0) var<uniform> job: Job;
@group(0) @binding(1) var<storage, read> transforms: array<vec4f>;
@group(0) @binding(2) var<storage, read> slots: array<u32>;
@group(0) @binding(3) var<storage, read_write> tallies: array<Tally>;
@group(0) @binding(4) var<storage, read_write> visible: array<u32>;
@group(0) @binding(5) var<storage, read_write> drawArguments: array<u32, 5>;

var<workgroup> masks: array<atomic<u32>, 8>;
var<workgroup> earlierCount: atomic<u32>;

// The same sphere as the processor's culler places.
fn isInView(slot: u32) -> bool {
  let rows = mat3x4f(transforms[slot * 3u], transforms[slot * 3u + 1u], transforms[slot * 3u + 2u]);
  let centre = vec4f(job.sphere.xyz, 1.0) * rows;
  let axes = transpose(rows);
  let longestSquared = max(dot(axes[0], axes[0]), max(dot(axes[1], axes[1]), dot(axes[2], axes[2])));
  let lean = abs(dot(axes[0], axes[1])) + abs(dot(axes[0], axes[2])) + abs(dot(axes[1], axes[2]));
  let radius = job.sphere.w * sqrt(longestSquared + lean) * 1.00001;
  // Planes are float32 here, so far from the origin they need some slack.
  let reach = radius + dot(abs(centre), vec3f(3e-7));
  var isInside = true;
  for (var plane = 0u; plane < 6u; plane++) {
    isInside = isInside && dot(job.planes[plane], vec4f(centre, 1.0)) >= -reach;
  }
  return isInside;
}

@compute @workgroup_size(256)
fn tally(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) index: u32) {
  let member = group.x * 256u + index;
  if (member < job.count && isInView(slots[member])) {
    atomicOr(&masks[index / 32u], 1u << (index % 32u));
  }
  workgroupBarrier();
  if (index == 0u) {
    var found: Tally;
    for (var word = 0u; word < 8u; word++) {
      found.masks[word] = atomicLoad(&masks[word]);
      found.count += countOneBits(found.masks[word]);
    }
    tallies[group.x] = found;
  }
}

@compute @workgroup_size(256)
fn gather(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) index: u32) {
  var share = 0u;
  for (var earlier = index; earlier < group.x; earlier += 256u) {
    share += tallies[earlier].count;
  }
  atomicAdd(&earlierCount, share);
  workgroupBarrier();

  var place = atomicLoad(&earlierCount);
  let member = group.x * 256u + index;
  if (member == job.count - 1u) {
    // Indexed or not, a draw's first three numbers mean the same, and the others are 0.
    drawArguments = array(job.indexCount, place + tallies[group.x].count, job.firstIndex, 0u, 0u);
  }
  let mask = tallies[group.x].masks[index / 32u];
  let bit = 1u << (index % 32u);
  if ((mask & bit) != 0u) {
    for (var word = 0u; word < index / 32u; word++) {
      place += countOneBits(tallies[group.x].masks[word]);
    }
    visible[place + countOneBits(mask & (bit - 1u))] = slots[member];
  }
}
