target_sources(character_controller PRIVATE
  body.c capsule_query.c company.c error.c gather.c gather_solid.c impact.c inertia.c inside.c kick.c moving.c
  one_way.c outward.c pose.c push.c raycast.c saving.c scene.c scene_contact.c sensor_contact.c sensors.c shape.c
  store.c touching.c triangles.c visit.c weight.c world.c)
