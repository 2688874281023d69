local Bodies = require("spec.fixtures.bodies")
local Character = require("spec.fixtures.character")
local Garbage = require("spec.fixtures.garbage")
local Motion = require("characterController.movement.motion")
local Tables = require("spec.fixtures.tables")
local Volumes = require("characterController.movement.volumes")
local Worlds = require("spec.fixtures.worlds")

local sensor, vector = Bodies.sensor, Character.vector

--- A weightless character, and the log of what it enters and leaves.
local function among(bodies, options)
  local hero, log = Character.among(bodies, Tables.with({ gravity = vector(0, 0, 0) }, options)), {}
  for _, name in ipairs({ "entered", "exited" }) do
    hero:on(name, function(event)
      log[#log + 1] = name .. " " .. event.id
    end)
  end
  return hero, log
end

local function cube(id, half, volume)
  return sensor(id, { -half, -half, -half }, { half, half, half }, volume)
end

describe("a sensor that is added round a walker after its move, with only a far one until then,", function()
  local hero, log, armed
  local function addTrap()
    if armed then
      armed = false
      hero.sim.world:add(cube("trap", 9))
    end
  end

  local function walkIntoTrap()
    hero.input:setMove(0, 1)
    Character.wait(hero, 0.2)
    armed = true
    hero.sim:tick()
    assert.same({ "entered trap" }, log)
  end

  before_each(function()
    hero, log = among({ sensor("far", { 90, 0, 0 }, { 91, 1, 1 }) })
    Character.wait(hero, 0.1)
  end)

  it("is entered in that tick if a hook adds it", function()
    local remove = hero:after("movement", addTrap)
    walkIntoTrap()
    remove()
    hero.sim.world:remove("trap")
    hero.sim.world:remove("far")
    hero.sim:tick()
    assert.same({ "entered trap", "exited trap" }, log)
  end)

  it("is entered in that tick if its mode adds it", function()
    hero.sim:addMode({
      name = "airborne",
      update = function(character, dt)
        Motion.advance(character, dt, 1, 0)
        addTrap()
      end,
    })
    walkIntoTrap()
  end)
end)

describe("a character whose built-in mode a game has kept from moving", function()
  it("enters a sensor that comes to it", function()
    local hero, log = among({ sensor("far", { 90, 0, 0 }, { 91, 1, 1 }) })
    hero.input:setMove(0, 1)
    Character.wait(hero, 0.2)
    local mode = require("characterController.modes." .. hero.mode)
    local update = mode.update
    finally(function()
      mode.update = update
    end)
    mode.update = function() end
    hero.sim:tick()
    hero.sim.world:add(cube("trap", 9))
    hero.sim:tick()
    assert.same({ "entered trap" }, log)
  end)
end)

describe("a character that stays in a sensor", function()
  it("follows a change of its volume that a hook makes", function()
    local hero = among({ cube("mud", 9, { speedMultiplier = 0.5 }) })
    hero.input:setMove(0, 1)
    Character.wait(hero, 0.1)
    hero:after("movement", function()
      hero.sim.world:setVolume("mud", { gravityMultiplier = 2 })
    end)
    hero.sim:tick()
    assert.is_nil(hero.state.modifiers.speedMultiplier)
    assert.equal(2, hero.state.modifiers.gravityMultiplier)
  end)

  it("hears of each pass through another", function()
    local hero, log = among({ cube("room", 50), sensor("wire", { 5, -9, -9 }, { 5.1, 9, 9 }) })
    local way = 10
    hero.sim:tick()
    hero:after("movement", function()
      Motion.advance(hero, 1, way, 0)
      hero.state.motion.x, way = 0, -way
    end)
    for _ = 1, 3 do
      hero.sim:tick()
    end
    assert.equal("entered room" .. (" entered wire exited wire"):rep(3), table.concat(log, " "))
  end)
end)

describe("volumes", function()
  local vertices, indices = Worlds.of({ cube("cube", 3) }):getTriangles("cube")

  for shape, body in pairs({
    box = { size = vector(6, 6, 6), rotation = { x = 0, y = 0.6, z = 0, w = 0.8 } },
    sphere = { radius = 3 },
    capsule = { radius = 2, height = 6 },
    cylinder = { radius = 2, height = 6 },
    hull = { vertices = vertices },
    mesh = { vertices = vertices, indices = indices },
  }) do
    it("measure the depth in a " .. shape .. " to the millimetre", function()
      body.id, body.shape, body.sensor, body.volume = "water", shape, true, { swim = true }
      local hero = among({ body })
      for under, depth in pairs({
        [-0.001] = "none",
        [0.001] = "shallow",
        [0.899] = "shallow",
        [0.901] = "medium",
        [1.649] = "medium",
        [1.651] = "submerged",
        [4] = "submerged",
        [7.799] = "shallow",
        [7.801] = "none",
      }) do
        hero:teleport(vector(0, 3 - under, 0))
        assert.are.equal(depth, hero.depth, under)
        assert.are.equal(depth ~= "none" and "water" or nil, hero.volume)
      end
      hero:teleport(vector(0, 1, 0))
      assert.is_near(2, hero.state.modifiers.waterLevel, 1e-9)
    end)
  end

  it("leave out the corner of a sphere's bounds", function()
    local ball = { shape = "sphere", radius = 3, sensor = true, volume = {} }
    assert.are.equal("none", among({ ball }, { position = vector(2.6, 0, 2.6) }).depth)
  end)

  it("give an open mesh no inside", function()
    local corners = { -9, -3, -9, 9, -3, -9, 0, 5, 9 }
    local hero = among({ { shape = "mesh", vertices = corners, indices = { 1, 2, 3 }, sensor = true, volume = {} } })
    assert.are.equal("shallow", hero.depth)
    hero:teleport(vector(0, -2.5, 0))
    assert.are.equal("none", hero.depth)
  end)

  it("let the deepest win, then the smallest, then the first id, in any order of adding", function()
    local bodies = { cube("a", 9, {}), cube("c", 5, {}), cube("b", 5, {}), cube("puddle", 0.5, {}), cube("trigger", 3) }
    for _ = 1, #bodies do
      table.insert(bodies, table.remove(bodies, 1))
      assert.are.equal("b", among(bodies).volume)
    end
  end)

  it("give a plain trigger events and no modifiers", function()
    local hero, log = among({ cube("trigger", 3) })
    Character.wait(hero, 0.1)
    assert.are.same({ "entered trigger" }, log)
    assert.is_nil(hero.state.modifiers)
  end)

  it("raise each event once through a spawn, teleports and a removal", function()
    local hero, log = among({ cube("outer", 9, {}), cube("inner", 3, {}) })
    Character.wait(hero, 0.1)
    hero:teleport(vector(6, 0, 0))
    Character.wait(hero, 0.1)
    hero:teleport(vector(50, 0, 0))
    hero:teleport(vector(6, 0, 0))
    hero.sim.world:remove("inner")
    Character.wait(hero, 0.1)
    hero.sim.world:remove("outer")
    Character.wait(hero, 0.1)
    assert.are.same({ "entered inner", "entered outer", "exited inner", "exited outer" }, log)
    assert.is_nil(hero.state.modifiers)
    assert.is_nil(hero.state.volumes)
  end)

  it("notice one that passes over an idle character", function()
    local cloud = cube("cloud", 1, {})
    cloud.motion = "kinematic"
    local hero, log = among({ cloud }, { position = vector(3, 0, 0) })
    hero.sim.world:setVelocity("cloud", vector(6, 0, 0))
    Character.wait(hero, 1)
    assert.are.same({ "entered cloud", "exited cloud" }, log)
  end)

  it("report any number at once", function()
    local bodies = {}
    for i = 1, 40 do
      bodies[i] = cube("zone" .. i, 50 - i, {})
    end
    local hero, log = among(bodies)
    hero.sim:tick()
    assert.are.same({ 40, "zone40" }, { #log, hero.volume })
  end)

  it("obey group, mask and ignore", function()
    local zone = cube("zone", 3, {})
    zone.group, zone.mask = 2, 1
    assert.are.equal("zone", among({ zone }, { mask = 2 }).volume)
    for _, options in ipairs({ { mask = 1 }, { group = 4 }, { ignore = { zone = true } } }) do
      assert.is_nil(among({ zone }, options).volume)
    end
  end)

  it("make no garbage", function()
    local hero = among({ cube("outer", 9, {}), cube("inner", 3, { speedMultiplier = 2 }) })
    assert.are.equal(0, Garbage.perTick(hero.sim))
  end)

  it("take a script's detector, and the default back", function()
    local hero, log = among({ cube("trigger", 3) })
    hero.sim:setDetector(function(character, report)
      Volumes.detectSensors(character, report)
      report("sea", "medium", { swim = true })
    end)
    hero.sim:tick()
    assert.are.same({ "sea", "medium" }, { hero.volume, hero.depth })
    hero.sim:setDetector(nil)
    hero.sim:tick()
    assert.are.same({ "entered trigger", "entered sea", "exited sea" }, log)
  end)

  it("refuse a bad detector or report, and keep the modifiers", function()
    local hero = among({ cube("zone", 3, {}) })
    Character.refuses(function()
      hero.sim:setDetector(3)
    end, "detector", "function")
    for text, arguments in pairs({
      ["report: depth"] = { "sea", "deep" },
      ["report: volume.speedMultiplier"] = { "sea", "medium", { speedMultiplier = -1 } },
      ["reported already"] = { "first", "medium" },
    }) do
      hero.sim:setDetector(function(_, report)
        report("first", "submerged", {})
        report(table.unpack(arguments))
      end)
      Character.refuses(function()
        hero.sim:tick()
      end, text)
      assert.are.equal("zone", hero.volume)
    end
  end)
end)

Character.atEachRate(describe, "a volume's multipliers", function(rate)
  it("scale speed and gravity from the first tick", function()
    local run = Character.onPlain({}, rate)
    run.world:add(cube("mud", 50, { speedMultiplier = 0.5, gravityMultiplier = 0.5 }))
    run.world:add(cube("trigger", 20))
    assert.movesAt(run:move(0, 1):tick(), 2)
    assert.peaksAt(run:clear():press("jump"):waitFor("landed"), 2.2)
  end)
end)
