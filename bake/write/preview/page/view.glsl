// What the page's programs share. Follows flow.glsl and surface.glsl. Places are UVs of the flowmap, with V north.

uniform vec2 uCentre;
uniform vec2 uSpan;  // of the window, in UV
uniform vec2 uPixels;
uniform vec2 uMetres;
uniform vec2 uTexels;
uniform float _Cycles;
uniform float _FlipbookTime;

vec3 current_frames() {
  return flow_frames(_FlipbookTime, _Flipbook.z, _Flipbook.w, _FlipbookGutter.z);
}

bool on_map(vec2 uv) {
  return all(lessThanEqual(abs(uv - 0.5), vec2(0.5)));
}

// The flow and the mask in the current frame, from one mip.
vec3 field_at(vec2 uv, float mip) {
  vec2 place = flow_frame_uv(clamp(uv, 0.0, 1.0), current_frames().x, _Flipbook.xy, _FlipbookGutter.xy, 1.0);
  vec3 texel = textureLod(_FlowMap, place, mip).rgb;
  vec3 aux = _DirectionSpeed > 0.5 ? textureLod(_AuxMap, place, mip).rgb : vec3(0.0);
  return vec3(flow_decode(texel, _DirectionSpeed, _FlowAxes), flow_mask(texel, aux, _DirectionSpeed));
}
