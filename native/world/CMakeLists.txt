target_sources(character_controller PRIVATE
  body.c capsule_query.c clearance.c changing.c company.c definition.c design.c error.c gather.c gather_solid.c impact.c inertia.c
  inside.c journal.c keys.c kick.c ledger.c likeness.c lineup.c lots.c members.c moving.c one_way.c outward.c packing.c past.c
  pieces.c pose.c push.c query.c raycast.c recent.c restore.c saving.c scene.c scene_contact.c sensor_contact.c sensors.c shape.c
  shape_query.c shared_shape.c snapshot.c store.c touching.c traits.c triangles.c value.c vicinity.c visit.c web_threads.c weight.c
  winding.c world.c)
