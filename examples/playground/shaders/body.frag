uniform sampler2DShadow shadowMap;
uniform float shadowTexel;
uniform vec4 color;
uniform float gridStrength;
uniform float walkableCosine; // Ground steeper than this is tinted. Nothing is, at 0.
uniform vec4 spot;            // The ground right under the hero, and the radius of the mark there.
uniform float aloft;          // From 0, where that mark is a shadow, to 1, where it is a bright ring.
uniform float lamp;           // A light at the eye, for where the sun does not reach.
in vec3 point, facing, localPoint, localFacing;
flat in vec3 tint;
out vec4 pixel;

const vec3 STEEP = vec3(0.93, 0.33, 0.27);
const vec3 LAMPLIGHT = vec3(0.62, 0.52, 0.38);
const vec3 SUNLIGHT = vec3(0.74, 0.66, 0.54), SKYLIGHT = vec3(0.42, 0.48, 0.60), BOUNCE = vec3(0.34, 0.32, 0.31);

float sunlit(vec3 normal) {
  vec3 at = shadowSpace(point + normal * (3.0 * shadowTexel * shadowBox.w));
  float edge = smoothstep(0.85, 1.0, max(abs(at.x), abs(at.y)));
  at = 0.5 * at + 0.5;
#ifdef FRUGAL
  float lit = texture(shadowMap, at);
#else
  float lit = 0.0;
  for (int i = 0; i < 9; i++)
    lit += texture(shadowMap, at + vec3(i % 3 - 1, i / 3 - 1, 0) * shadowTexel) / 9.0;
#endif
  return max(lit, edge);
}

// Lines a metre apart over a faint chequer. Both fade out before they get finer than the pixels.
float grid() {
  vec3 lean = abs(localFacing), p = localPoint;
  vec2 at = lean.y > 0.6 ? p.xz : lean.x > lean.z ? p.zy : p.xy;
  vec2 blur = fwidth(at) + 1e-5, width = max(vec2(0.012), blur);
  vec2 toLine = 0.5 - abs(fract(at) - 0.5);
  vec2 line = clamp((width - toLine) / blur + 0.5, 0.0, 1.0) * 0.012 / width;
  vec2 side = clamp((abs(fract(0.5 * at + 0.25) - 0.5) - 0.25) * 4.0 / blur, -1.0, 1.0);
  return (0.3 * max(line.x, line.y) + 0.025 * side.x * side.y) * max(1.0 - max(blur.x, blur.y), 0.0);
}

void main() {
  float range = length(point);
  vec3 toEye = -point / range;
  vec3 normal = normalize(gl_FrontFacing ? facing : -facing);

  float steep = step(normal.y, walkableCosine - 1e-4) * smoothstep(0.03, 0.1, normal.y);
  vec3 paint = mix(color.rgb * tint, STEEP, 0.8 * steep) * (1.0 - gridStrength * grid());

  float toSun = max(dot(normal, sun), 0.0);
  float sunshine = sunlit(normal) * smoothstep(0.0, 0.2, toSun), direct = toSun * sunshine;
  vec3 light = mix(BOUNCE, SKYLIGHT, 0.5 + 0.5 * normal.y) * (0.92 + 0.12 * normal.z);
  light += lamp * LAMPLIGHT * (1.0 - sunshine) * (0.35 + abs(dot(normal, toEye))) / (1.0 + 0.012 * range * range);
  light += SUNLIGHT * direct;
  vec3 fromSpot = (point - spot.xyz) * vec3(1, 0.6, 1);
  float radii = length(fromSpot) / spot.w;
  float blob = 1.0 - smoothstep(0.5, 1.3, radii), ring = 1.0 - smoothstep(0.08, 0.16, abs(radii - 0.85));
  light *= 1.0 + gridStrength * step(0.3, normal.y) * mix(-0.6 * blob, 1.2 * ring, aloft);

  // The square root stands in for the display's gamma.
  vec3 lit = paint * sqrt(light);
  float haze = range * range / (range * range + 14000.0);
  pixel = vec4(mix(lit, HAZE, haze), color.a);
}
