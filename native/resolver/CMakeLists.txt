target_sources(character_controller PRIVATE air.c arguments.c bevel.c bump.c ceiling.c crush.c dead_end.c flat_base.c footing.c ground.c integration.c models.c mover.c own_move.c probes.c push_out.c
  recovery.c resolve.c rest.c ride.c short_ray.c slide.c steep.c step.c take_off.c walk.c walls.c)
target_sources(character_controller PRIVATE upturn.c)
target_sources(character_controller PRIVATE obstacles.c)
target_sources(character_controller PRIVATE parting.c pushed.c shove.c wedge.c)
