-- What depends on how an interpreter's collector works, for those that cannot run busted.
local cc = require("characterController")

local mode = assert(io.open("wordy.lua", "w"))
mode:write('WORDS = ("word "):rep(1000) return { name = "wordy", update = function() end }')
mode:close()
local sim = cc.Simulation.new({ world = cc.World.new() })
for _ = 1, 2 do -- The first string is collected after the call that built it, and the second as the state closes.
  sim:watchMode("wordy.lua"):close()
  assert(sim:getMode("wordy"), "the mode did not load")
  collectgarbage()
end

local heap = {}
for i = 1, 100000 do
  heap[i] = {}
end
for _, collector in ipairs({ "incremental", "generational" }) do
  collectgarbage(collector)
  local dropped, most = setmetatable({}, { __mode = "k" }), 0
  for _ = 1, 400 do
    dropped[cc.World.new()] = true
    local count = 0
    for _ in pairs(dropped) do
      count = count + 1
    end
    most = math.max(most, count)
  end
  assert(most < 200, ("%s: %d dropped worlds piled up beside %d tables"):format(collector, most, #heap))
end
print("collected")
