--- Prints the arena's hashes. With a snapshot's file, it goes on from that instead and prints one.
package.path = "./?.lua;" .. package.path
local Arena = require("spec.fixtures.arena")

if arg[1] then
  local sim, file = Arena.empty(5), assert(io.open(arg[1], "rb"))
  sim:restore(file:read("*a"))
  file:close()
  io.write(Arena.run(sim, 500):hash())
else
  io.write(Arena.trail(Arena.new()))
end
