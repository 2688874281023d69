local Bodies = require("spec.fixtures.bodies")
local Character = require("spec.fixtures.character")
local Motion = require("characterController.movement.motion")
local PlatformRig = require("spec.fixtures.platform_rig")
local Space = require("spec.fixtures.space")
local Volumes = require("characterController.movement.volumes")

local vector, everywhere = Space.vector, PlatformRig.everywhere(it)

local function logOf(hero)
  local log = {}
  for name, sign in pairs({ entered = "+", exited = "-" }) do
    hero:on(name, function(event)
      log[#log + 1] = sign .. event.id
    end)
  end
  return function()
    return table.concat(log, " ")
  end
end

--- A sheet across the x axis.
local function line(rig, id, x, motion)
  return rig:box(id, { x, x + 0.001, 0, 2, -1, 1 }, { sensor = true, motion = motion })
end

describe("a thin trigger", function()
  everywhere("is entered and left by a fast runner, in the order of the way", function(rig)
    rig:floor()
    line(rig, "c", 3)
    line(rig, "a", 4)
    line(rig, "b", 5)
    rig:box("aside", { 0, 20, 0, 2, 0.31, 1 }, { sensor = true })
    local hero = rig:spawn(0, 0, 0, { walkSpeed = 300 })
    local log = logOf(hero)
    hero.input:setMove(1, 0)
    rig:wait(0.1)
    assert.equal("+c -c +a -a +b -b", log())
  end)

  everywhere("is met by a rider, who does not meet one that travels along", function(rig)
    rig:mover("deck", { -5, 5, -1, 0 }, vector(200, 0, 0))
    line(rig, "gate", 10.4)
    line(rig, "behind", -0.32, "kinematic").linear = vector(200, 0, 0)
    line(rig, "ahead", 0.32, "kinematic").linear = vector(200, 0, 0)
    local log = logOf(rig:spawn(0, 0, 0))
    rig:wait(0.2)
    assert.equal("+gate -gate", log())
  end)

  everywhere("meets a character that stands still", function(rig)
    rig:floor()
    line(rig, "scan", -10.4, "kinematic").linear = vector(500, 0, 0)
    local log = logOf(rig:spawn(0, 0, 0))
    rig:wait(0.2)
    assert.equal("+scan -scan", log())
  end)

  everywhere("that spins meets those within its length, at each pass", function(rig)
    rig:floor()
    rig:box("beam", { -10, 10, 1, 1.01, 0, 0.01 }, { sensor = true, motion = "kinematic" }).spin = 1800
    local near, far = logOf(rig:spawn(0, 0, 10.2)), logOf(rig:spawn(0, 0, -10.35))
    rig:wait(0.2)
    assert.same({ "+beam -beam +beam -beam", "" }, { near(), far() })
  end)

  everywhere("is met on the arc that a turntable takes its rider round, and not on the chord", function(rig)
    rig:mover("deck", { -9, 9, -1, 0, -9, 9 }).spin = 1800
    rig:box("rim", { 0, 0.01, 0, 2, -9, -8.2 }, { sensor = true })
    rig:box("hub", { 0, 0.01, 0, 2, -7.65, 0 }, { sensor = true })
    local log = logOf(rig:spawn(8, 0, 0))
    rig:wait(0.1)
    assert.equal("+rim -rim", log())
  end)

  everywhere("is not crossed by a teleport, its own or the character's", function(rig)
    rig:floor()
    line(rig, "gate", 5)
    line(rig, "scan", -9)
    local hero = rig:spawn(0, 0, 0)
    local log = logOf(hero)
    rig:tick()
    hero:teleport(rig:point(10, 0, 0))
    rig:tick()
    rig.world:setTransform("scan", rig:point(20, 1, 0))
    rig:tick()
    for _, stage in ipairs({ "readInput", "movement", "postMovement", "presentation" }) do
      local remove = hero:before(stage, function()
        hero:teleport(rig:point(10 - rig:feet(hero).x, 0, 0))
      end)
      rig:tick()
      remove()
    end
    hero:before("movement", function()
      local place = rig:point(0, 0, 0)
      Motion.place(hero, place.x, place.y, place.z)
    end)
    rig:tick()
    assert.equal("", log())
  end)

  describe("in one tick's way", function()
    local hero, log

    local function runAt(body)
      body.id, body.sensor, body.position = "gate", true, vector(5, 1, 0)
      hero = Character.among({ Bodies.floor(), body }, { tuning = { walkSpeed = 600 } })
      log = logOf(hero)
      hero.input:setMove(1, 0)
    end

    for name, body in pairs({
      sphere = { shape = "sphere", radius = 0.01 },
      cylinder = { shape = "cylinder", radius = 0.01, height = 1 },
      hull = { shape = "hull", vertices = { 0, 0, 0, 0, 1, 0, 0, 0, 1, 0.01, 0, 0 } },
      triangle = { shape = "mesh", vertices = { 0, -5, -5, 0, -5, 5, 0, 5, 0 }, indices = { 1, 2, 3 } },
    }) do
      it("may be a " .. name .. ", whose volume has no effect", function()
        body.volume = { speedMultiplier = 0 }
        runAt(body)
        hero.sim:tick()
        assert.same({ "+gate -gate", "none" }, { log(), hero.depth })
        assert.is_nil(hero.state.volumes)
      end)
    end

    it("counts before a teleport and after it, and again after a rollback", function()
      runAt(Bodies.ball())
      local saved = hero.sim:snapshot()
      local remove = hero:after("movement", function()
        hero:teleport(vector(0, 0, 0))
      end)
      hero.sim:tick()
      remove()
      hero:before("movement", function()
        hero:teleport(vector(0, 0, 0))
      end)
      hero.sim:tick()
      hero.sim:restore(saved)
      hero:predict(0.1)
      hero.sim:tick()
      assert.equal("+gate -gate +gate -gate +gate -gate", log())
    end)

    it("counts under a detector only if that reports it", function()
      runAt(Bodies.ball())
      hero.sim:setDetector(function(_, report)
        report("wire", "none", nil, nil, nil, 0.5)
      end)
      hero.sim:tick()
      hero:teleport(vector(0, 0, 0))
      hero.sim:setDetector(Volumes.detectSensors)
      hero.sim:tick()
      assert.equal("+wire -wire +gate -gate", log())
    end)
  end)
end)
