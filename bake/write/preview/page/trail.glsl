in vec4 vColour;
in float vAcross;
out vec4 pixel;

void main() {
  pixel = vec4(vColour.rgb, vColour.a * (1.0 - vAcross * vAcross));
}
