// Three pixels that hold the flow east, the flow north and the mask at uCentre, in two bytes each.

out vec4 bytes;

void main() {
  vec3 aux;
  float value = surface_field(uCentre, current_frames(), aux)[int(gl_FragCoord.x)];
  float code = round(value * 16384.0) + 32768.0;
  bytes = vec4(floor(code / 256.0), mod(code, 256.0), 0.0, 255.0) / 255.0;
}
