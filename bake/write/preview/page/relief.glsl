// Lights the terrain, once. Writes sunlight, the share of the sky in view, height and steepness.

uniform sampler2D uGround;  // height in two bytes, then the share that is land
uniform vec2 uGroundScale;  // from a code to a share of the heights' span, and to a rise in cell widths, as shown
uniform float uCellAspect;
out vec4 relief;

float code_at(vec2 cell) {
  vec2 bytes = texelFetch(uGround, clamp(ivec2(cell), ivec2(0), textureSize(uGround, 0) - 1), 0).rg;
  return dot(bytes, vec2(65280.0, 255.0));
}

float rise(vec2 offset) {
  return (code_at(gl_FragCoord.xy + offset) - code_at(gl_FragCoord.xy)) * uGroundScale.y;
}

void main() {
  vec2 slope = vec2(rise(vec2(1, 0)) - rise(vec2(-1, 0)), (rise(vec2(0, 1)) - rise(vec2(0, -1))) / uCellAspect) * 0.5;
  float horizon = 0.0;
  float enclosure = 0.0;
  for (float reach = 2.0; reach < 90.0; reach = ceil(reach * 1.45)) {
    horizon = max(horizon, rise(vec2(-reach, reach)) / (reach * 1.414));
    vec2 across = round(reach * vec2(cos(reach * 2.4), sin(reach * 2.4)));
    enclosure += (rise(across) + rise(-across)) / reach;
  }
  float sun = max(dot(normalize(vec3(-slope, 1.0)), vec3(-0.56, 0.56, 0.61)), 0.0);
  relief = vec4(sun * (1.0 - 0.8 * smoothstep(0.4, 0.85, horizon)), 0.7 - 0.06 * enclosure,
                code_at(gl_FragCoord.xy) * uGroundScale.x, length(slope) * 0.6);
}
