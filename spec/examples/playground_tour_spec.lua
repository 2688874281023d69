local cc = require("characterController")

local path = package.path
local Course, Tour

local function start()
  local world = cc.World.new()
  local sim = cc.Simulation.new({ world = world })
  local course = Course.build(world, sim)
  local tuning = { mantle = {}, wallKick = {}, swim = {}, climb = {} }
  local hero = sim:spawn({ id = "hero", position = course.spawn.position, tuning = tuning })
  return course, hero, Tour.new(course, hero)
end

--- Adds this tick to what is known of a character's visit somewhere.
local function note(visit, character)
  visit.top = math.max(visit.top or -math.huge, character.position.y)
  if visit.yaw and select(2, character.input:getMove()) == 0 then
    visit.turnedIdle = (visit.turnedIdle or 0) + character.yaw - visit.yaw
  end
  local feet = character.position
  visit.last, visit.support, visit.yaw = { x = feet.x, y = feet.y, z = feet.z }, character.support, character.yaw
  visit.crouched = visit.crouched or character.crouching
  visit[character.mode] = true
  visit["on " .. tostring(character.support)] = true
end

describe("the playground's course #lua54", function()
  local course, hero, tour, crates
  local at, bots = {}, {}

  setup(function()
    package.path = "examples/playground/?.lua;" .. path
    Course, Tour = require("course"), require("tour")
    course, hero, tour = start()
    local world = course.world
    local stopListening = hero:on("blocked", function()
      at[tour.station].blocked = true
    end)
    for _ = 1, 6000 do
      hero.sim:tick()
      if at.pool and tour.station ~= "pool" then
        break
      end
      if tour.station == "pool" and not crates then
        crates = { light = world:getTransform("crate"), heavy = world:getTransform("heavyCrate") }
      end
      at[tour.station] = at[tour.station] or {}
      note(at[tour.station], hero)
      for _, bot in ipairs(course.bots) do
        bots[bot.id] = bots[bot.id] or { metres = 0 }
        bots[bot.id].metres = bots[bot.id].metres + bot.stats.horizontalSpeed / 60
        bots[bot.id].fell = bots[bot.id].fell
          or (math.abs(bot.position.x + 22) < 1 and math.abs(bot.position.z) < 6 and bot.position.y < 0.5)
        note(bots[bot.id], bot)
      end
    end
    stopListening()
  end)

  teardown(function()
    package.path = path
  end)

  it("has a sign and a free place to stand at every station", function()
    assert.are.equal(#course.stations, #course.signs)
    local fresh = start()
    for _, station in ipairs(fresh.stations) do
      assert.is_nil(fresh.world:overlapCapsule(station.position, 0.3, 1.8), station.name)
    end
  end)

  it("lets the tour over the low kerb and not the high one", function()
    assert.is_true(at.lowKerb["on lowKerb"] and at.lowKerb.last.z < 3)
    assert.is.near(5.3, at.highKerb.last.z, 0.01)
  end)

  it("lets it reach the plateau by the gentle ramp and the stairs only", function()
    assert.are.same({ "plateau", "plateau" }, { at.ramp30.support, at.stairs.support })
    assert.is_true(at.ramp60.sliding and at.ramp60.top < 1.2)
  end)

  it("takes it over the sphere, through the tunnel, and into and out of the wedge", function()
    assert.is_true(at.sphere["on sphere"] and at.sphere.last.x < -8)
    assert.is_true(at.tunnel.crouched and at.tunnel.last.x < -16.3)
    assert.is_true(at.wedge.blocked and at.wedge.last.x > -12)
  end)

  it("takes it and the jumper over both gaps", function()
    assert.is_true(at.gaps["on platform2"] and at.gaps["on platform3"])
    assert.is_true(bots.jumper["on platform3"] and not bots.jumper.fell)
  end)

  it("has it push the light crate and not the heavy one", function()
    assert.is_true(crates.light.x < -6)
    assert.is.near(13.5, crates.heavy.z, 0.05)
    assert.is.near(12.6, at.crates.last.z, 0.05)
  end)

  it("carries it on the conveyor, the ice, the turntable and the lift", function()
    assert.is.near(13.2 + 2 * 2, at.conveyor.last.x, 0.2)
    assert.is_true(at.ice.last.x > 15)
    assert.is.near(3 * 45, at.turntable.turnedIdle, 1)
    assert.is_true(at.lift["on lift"] and at.lift.support == "tower")
  end)

  it("has it swim across the pool and get out", function()
    assert.is_true(at.pool.swimming and not at.pool["on poolBed"])
    assert.are.equal("floorNorth", at.pool.support)
  end)

  it("has it climb the ladder", function()
    assert.are.same({ true, "tower" }, { at.ladder.climbing, at.ladder.support })
  end)

  it("has it mantle the ledge", function()
    assert.are.same({ true, "ledge" }, { at.ledge.mantling, at.ledge.support })
  end)

  it("has it kick up the shaft", function()
    assert.is.near(4, at.shaft.last.y, 0.01)
    assert.matches("^shaft", at.shaft.support)
  end)

  it("keeps every bot going", function()
    for _, bot in ipairs(course.bots) do
      assert.is_true(bots[bot.id].metres > 0.6 * bot.tuning.walkSpeed * hero.sim.ticks / 60, bot.id)
    end
  end)

  it("starts the tour again after the last station, with the crates put back", function()
    hero:setModeData("tour", { station = #course.stations })
    repeat
      hero.sim:tick()
    until tour.station ~= course.stations[#course.stations].name
    assert.are.equal(course.stations[1].name, tour.station)
    assert.is.near(-4, course.world:getTransform("crate").x, 0.01)
  end)

  it("plays the same every time, and hands the hero back with nothing held", function()
    local heroes = {}
    for run = 1, 2 do
      local _, player, lap = start()
      repeat
        player.sim:tick()
      until player.crouching or player.sim.ticks > 6000
      lap:stop()
      player.sim:tick()
      assert.are.same({ false, 0 }, { player.input:isDown("crouch"), player.stats.speed })
      heroes[run] = player
    end
    assert.are.same(heroes[1].state, heroes[2].state)
  end)
end)
