local cc = require("characterController")

it("a recording of the playground's tour replays by itself, bots and platforms too", function()
  local path = package.path
  package.path = "examples/playground/?.lua;" .. path
  finally(function()
    package.path = path
  end)
  local sim = cc.Simulation.new({ world = cc.World.new() })
  local course = require("course").build(sim.world, sim)
  local tuning = { mantle = {}, wallKick = {}, swim = {}, climb = {} }
  require("tour").new(course, sim:spawn({ id = "hero", position = course.spawn.position, tuning = tuning }))
  local recorder = cc.Recording.record(sim)
  for _ = 1, 4000 do
    sim:tick()
  end
  local result = assert(cc.Recording.decode(recorder:stop():encode())):replay()
  assert.is_nil(result.difference and result.difference.message)
  assert.equal(4000, #result.paths.hero.new)
end)
