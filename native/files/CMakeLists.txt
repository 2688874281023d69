target_sources(character_controller PRIVATE files.c posix.c windows.c)
