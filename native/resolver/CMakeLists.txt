target_sources(character_controller PRIVATE
  air.c arguments.c bevel.c bump.c ceiling.c contacts.c crush.c dead_end.c edge_guard.c flat_base.c footing.c ground.c
  integration.c models.c mover.c obstacles.c one_way.c own_move.c parting.c plane_lock.c probes.c push_out.c pushed.c
  recovery.c resolve.c rest.c ride.c short_ray.c shove.c slide.c steep.c step.c take_off.c upturn.c walk.c walls.c
  wedge.c)
