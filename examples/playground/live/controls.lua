-- The playground's keys, on top of the library's default map. Save this file and they change at once.
return {
  name = "playground",
  actions = {
    thrust = { "key:g", "pad:triggerleft" }, -- For jetpack.lua.
    roll = { "key:x", "pad:triggerright" }, -- This and the next three are for examples/moves.
    pound = { "key:x", "pad:triggerright" },
    grab = { "key:z", "mouse:left", "pad:x" },
    lunge = { "key:z", "mouse:left", "pad:x" },
    fire = { "mouse:left", "key:z", "pad:triggerright" }, -- This and the next are for --join.
    rocket = { "mouse:right", "key:x", "pad:triggerleft" },
    camera = { "key:v", "pad:rightstick" },
    zoom = { type = "delta", { control = "mouse:wheel", scale = 0.5 } },
    respawn = { "key:r", "pad:back" },
    nextStation = { "key:tab", "pad:leftshoulder" },
    previousStation = { "key:backspace" },
    tour = { "key:t" },
    tuningScript = { "key:0" },
    preset1 = { "key:1" },
    preset2 = { "key:2" },
    preset3 = { "key:3" },
    preset4 = { "key:4" },
    pause = { "key:p", "pad:start" },
    step = { "key:n" },
    slow = { "key:m" },
    debug = { "key:l" },
    panel = { "key:i" },
    help = { "key:h", "key:f1" },
    record = { "key:f9" },
    replay = { "key:f10" },
    screenshot = { "key:f12" },
    leave = { "key:escape" },
  },
}
