target_sources(character_controller PRIVATE error.c)
target_sources(character_controller PRIVATE capsule_query.c gather.c gather_solid.c scene.c scene_contact.c)
target_sources(character_controller PRIVATE body.c moving.c pose.c push.c raycast.c shape.c store.c triangles.c visit.c world.c)
target_sources(character_controller PRIVATE inertia.c inside.c saving.c sensor_contact.c sensors.c)
