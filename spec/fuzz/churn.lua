-- ./dev lua spec/fuzz/churn.lua [ROUNDS]: spawns, reloads and despawns, and prints the memory after each tenth.
local Scene = require("spec.fuzz.scene")
local Scratch = require("spec.fixtures.scratch")
local cc = require("characterController")

-- LuaJIT counts compiled code and its compiler's buffers as Lua's memory.
if jit then
  jit.off()
end

local rounds = tonumber(arg[1] or 100000)

local world = cc.World.new()
world:add(Scene.BODIES[1])
world:add(Scene.BODIES[2])
local sim = cc.Simulation.new({ world = world })
local file = Scratch.new("return {}")

local function churn(round)
  local character = sim:spawn({ position = Scene.vec(0, 0, 0) })
  character:on("landed", tostring)
  local watch = character:watchTuning(file.path)
  file:save(("return { walkSpeed = %d }"):format(1 + round % 9))
  assert(watch:poll(), "it did not reload")
  sim:advance(sim.dt)
  sim:despawn(character.id)
end

--- 0 where the system does not tell.
local function residentKilobytes()
  local status = io.open("/proc/self/status")
  if not status then
    return 0
  end
  local text = status:read("*a")
  status:close()
  return tonumber(text:match("VmRSS:%s*(%d+)"))
end

for round = 1, rounds do
  churn(round)
  if round % math.ceil(rounds / 10) == 0 then
    collectgarbage()
    collectgarbage()
    print(("%d rounds: Lua %.0f KB, process %d KB"):format(round, collectgarbage("count"), residentKilobytes()))
  end
end
file:remove()
