// A trail for each cell of a grid fixed to the ground. Each is traced afresh from its birth, so time can be scrubbed.

uniform vec2 uCell;   // in UV
uniform vec2 uFirst;  // the cell at the window's corner
uniform float uColumns;
uniform float uLives;  // the time, in lifetimes
uniform float uReach;  // metres that the fastest water covers in one
uniform float uWidth;  // pixels
out vec4 vColour;
out float vAcross;

void main() {
  float row = floor((float(gl_InstanceID) + 0.5) / uColumns);
  vec2 cell = uFirst + vec2(float(gl_InstanceID) - row * uColumns, row);
  float lives = uLives + random(vec3(cell, -1.0)).x;
  vec2 uv;
  vec3 field = vec3(0.0);
  for (float attempt = 0.0; attempt < 8.0 && field.z < 0.6; attempt++) {  // a thin stream is easily missed
    uv = (cell + random(vec3(cell, 8.0 * floor(lives) + attempt)).xy) * uCell;
    field = field_at(uv, 0.0);
  }
  gl_Position = vec4(2.0, 2.0, 2.0, 1.0);
  if (!on_map(uv) || field.z < 0.3) return;

  float tail = float(gl_VertexID / 2) / 7.0;
  vec2 stride = max(fract(lives) - 0.4 * tail, 0.0) * uReach / uMetres / 10.0;
  for (int i = 0; i < 10; i++) {
    field = field_at(uv + field.xy * stride * 0.5, 0.0);
    uv += field.xy * stride;
  }
  float pace = length(field.xy);
  vec2 along = pace > 0.001 ? field.xy / pace : vec2(1.0, 0.0);
  vAcross = float(gl_VertexID % 2) * 2.0 - 1.0;
  vec2 nudge = (vec2(-along.y, along.x) * vAcross - along * tail * 2.0) * uWidth;
  gl_Position = vec4(2.0 * ((uv - uCentre) / uSpan + nudge / uPixels), 0.0, 1.0);

  vec3 water = mix(vec3(0.25, 0.68, 1.0), vec3(0.9, 1.0, 1.0), pace);
  vec3 fire = mix(vec3(0.95, 0.25, 0.08), vec3(1.0, 0.92, 0.55), pace);
  float fade = (1.0 - tail) * min(4.0 * min(fract(lives), 1.0 - fract(lives)), 1.0);
  vColour = vec4(mix(water, fire, max(_Lava, _UseRamp)), on_map(uv) ? fade * field.z : 0.0);
}
