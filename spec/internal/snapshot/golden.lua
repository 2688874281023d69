--- Prints the game's hashes. With a snapshot's file, it goes on from that instead and prints one.
package.path = "./?.lua;" .. package.path
local ScriptedGame = require("spec.fixtures.scripted_game")

if arg[1] then
  local sim, file = ScriptedGame.empty(5), assert(io.open(arg[1], "rb"))
  sim:restore(file:read("*a"))
  file:close()
  io.write(ScriptedGame.run(sim, 500):hash())
else
  io.write(ScriptedGame.trail(ScriptedGame.new()))
end
