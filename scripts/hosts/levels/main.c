/* A game in C that adds a level, whose +Z is up, and says where its floor is. */
#include <character_controller/bullet.h>
#include <character_controller/levels.h>

#include <stdio.h>

int main(int argc, char **argv) {
  cc_error error;
  cc_level_file file = {.path = argc > 1 ? argv[1] : "floor.obj", .z_up = true};
  cc_world *world = cc_bullet_world_new(&error);
  cc_level *level = world ? cc_level_read(&file, NULL, &error) : NULL;
  cc_hit hit;
  bool ok = level && cc_world_add_level(world, level, &error) &&
            cc_world_raycast(world, (cc_vec3){0.5, 2, -0.5}, (cc_vec3){0, -1, 0}, 5, NULL, &hit, &error);
  if (!ok) {
    (void)fprintf(stderr, "%s\n", error.message);
  } else if (hit.body) {
    printf("%s, %.1f m down\n", cc_body_id(hit.body), hit.distance);
  }
  cc_level_release(level);
  cc_world_free(world);
  return ok ? 0 : 1;
}
