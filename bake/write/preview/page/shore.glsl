// Blurs the mask, for the land beside the water. Writes its near and far blurs, and which way the bank faces the sun.

out vec4 shore;

void main() {
  vec2 uv = gl_FragCoord.xy / uPixels;
  vec2 reach = 0.009 * max(uMetres.x, uMetres.y) / uMetres;
  float mip = max(log2(reach.x * uTexels.x) - 2.0, 0.0);
  vec4 sum = vec4(0.0);
  for (float i = 0.5; i < 24.0; i++) {
    vec2 offset = sqrt(i / 24.0) * vec2(cos(i * 2.4), sin(i * 2.4));
    float weight = 1.0 - i / 24.0;
    float near = field_at(uv + offset * reach, mip).z;
    float opposite = field_at(uv - offset * reach, mip).z;
    float far = field_at(uv + offset * reach * 4.0, mip + 2.0).z;
    sum += weight * vec4(0.5 * (near + opposite), far, (near - opposite) * (offset.y - offset.x), 1.0);
  }
  shore = vec4(sum.xyz / sum.w + vec3(0.0, 0.0, 0.5), 1.0);
}
