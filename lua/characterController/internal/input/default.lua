--- The default map. It is also a map file: copy it to start your own.
return {
  name = "default",
  actions = {
    move = {
      { up = "key:w", down = "key:s", left = "key:a", right = "key:d" },
      { up = "key:up", down = "key:down", left = "key:left", right = "key:right" },
      "pad:leftxy",
      { up = "pad:dpup", down = "pad:dpdown", left = "pad:dpleft", right = "pad:dpright" },
      "virtual:move",
    },
    look = {
      { control = "mouse:motion", scale = 0.1 }, -- Degrees a pixel.
      { control = "pad:rightxy", scale = { x = 180, y = 120 } }, -- Degrees a second.
      { control = "virtual:look", scale = 180 }, -- Degrees a screen height; fed as a stick, degrees a second.
    },
    jump = { "key:space", "pad:a", "virtual:jump" },
    run = { "key:lshift", "key:rshift", "pad:leftstick", "virtual:run" },
    crouch = { "key:lctrl", "key:c", "pad:b", "virtual:crouch" },
    dash = { "key:q", "pad:rightshoulder", "virtual:dash" },
    traverse = { "key:e", "pad:x", "virtual:traverse" },
    fly = { "key:f", "pad:y", "virtual:fly" },
    ascend = { "key:space", "pad:a", "pad:triggerright", "virtual:jump", "virtual:ascend" },
  },
  touch = {
    move = { type = "stick", area = { 0, 0, 0.5, 1 } },
    look = { type = "drag", area = { 0.5, 0, 1, 1 } },
    jump = { type = "button", area = { 0.85, 0.7, 1, 1 } },
  },
}
