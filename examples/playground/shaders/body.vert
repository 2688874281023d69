layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec3 faceTint;
layout(location = 3) in vec3 place; // This and the rest are the instance's.
layout(location = 4) in vec4 rotation;
layout(location = 5) in vec3 scale;
layout(location = 6) in vec3 gridShift;
out vec3 point, facing, localPoint, localFacing;
flat out vec3 tint;

vec3 turn(vec3 v) {
  return v + 2.0 * cross(rotation.xyz, cross(rotation.xyz, v) + rotation.w * v);
}

void main() {
  tint = faceTint;
  localPoint = scale * position - gridShift;
  localFacing = normalize(normal * scale.yzx * scale.zxy); // It turns round in a mirror, as the corners do.
  point = place + turn(scale * position);
  facing = turn(localFacing);
#ifdef FROM_SUN
  gl_Position = vec4(shadowSpace(point), 1);
#else
  float ahead = dot(point, viewForward);
  gl_Position = vec4(lens.x * dot(point, viewRight), lens.y * dot(point, viewUp), lens.z * ahead + lens.w, ahead);
#endif
}
