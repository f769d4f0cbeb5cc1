// What the page's programs share. Follows flow.glsl and surface.glsl. Places are UVs of the flowmap, with V north.

uniform vec2 uCentre;
uniform vec2 uSpan;  // of the window, in UV
uniform vec2 uPixels;
uniform vec2 uMetres;
uniform vec2 uTexels;
uniform float uWrap;  // 1 if the map tiles, and so is shown repeating
uniform float _Cycles;
uniform float _FlipbookTime;

vec3 current_frames() {
  return flow_frames(_FlipbookTime, _Flipbook.z, _Flipbook.w, _FlipbookGutter.z);
}

bool on_map(vec2 uv) {
  return uWrap > 0.5 || all(lessThanEqual(abs(uv - 0.5), vec2(0.5)));
}

vec3 random(vec3 seed) {
  uvec3 bits = uvec3(ivec3(seed)) * 1664525u + 1013904223u;
  for (int pass = 0; pass < 2; pass++) {
    bits.x += bits.y * bits.z;
    bits.y += bits.z * bits.x;
    bits.z += bits.x * bits.y;
    bits ^= bits >> 16u;
  }
  return vec3(bits >> 8u) / 16777216.0;
}

vec2 kept_on_map(vec2 uv) {
  return mix(clamp(uv, 0.0, 1.0), uv, uWrap);
}

// The flow and the mask in the current frame, from one mip.
vec3 field_at(vec2 uv, float mip) {
  vec2 place = flow_frame_uv(kept_on_map(uv), current_frames().x, _Flipbook.xy, _FlipbookGutter.xy, 1.0);
  vec3 texel = textureLod(_FlowMap, place, mip).rgb;
  vec3 aux = _DirectionSpeed > 0.5 ? textureLod(_AuxMap, place, mip).rgb : vec3(0.0);
  return vec3(flow_decode(texel, _DirectionSpeed, _FlowAxes), flow_mask(texel, aux, _DirectionSpeed));
}
