--- Prints the golden run's hashes, which golden.txt pins; the last covers the whole run. With a snapshot's file, it
--- goes on from that in the scripted game instead, and prints one hash. It runs from any folder.
package.path = arg[0]:gsub("[^/\\]*$", "") .. "../../../?.lua;" .. package.path
local GoldenRun = require("spec.fixtures.golden_run")
local ScriptedGame = require("spec.fixtures.scripted_game")

if arg[1] then
  local sim, file = ScriptedGame.empty(5), assert(io.open(arg[1], "rb"))
  sim:restore(file:read("*a"))
  file:close()
  io.write(ScriptedGame.run(sim, 500):hash())
else
  io.write(GoldenRun.play())
end
