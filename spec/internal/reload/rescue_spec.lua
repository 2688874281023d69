local Files = require("spec.fixtures.level_files")
local Scenes = require("spec.fixtures.level_scenes")
local Worlds = require("spec.fixtures.worlds")
local cc = require("characterController")

local block, floor = Scenes.block, Scenes.floor

--- Each turns the level and the character's `up` alike.
local UPS = {
  ["+Y"] = {
    toLevel = function(at)
      return at.x, at.y, at.z
    end,
  },
  ["+Z"] = {
    up = { x = 0, y = 0, z = 1 },
    rotation = { x = math.sqrt(0.5), y = 0, z = 0, w = math.sqrt(0.5) },
    toLevel = function(at)
      return at.x, at.z, -at.y
    end,
  },
}

for upName, frame in pairs(UPS) do
  describe("a character in a level that is reloaded, with up along " .. upName, function()
    local folder, sim, hero, events, write, level

    before_each(function()
      folder, events = Files.folder(), {}
      sim = cc.Simulation.new({ world = Worlds.of({}) })
      local up = frame.up or { x = 0, y = 1, z = 0 }
      sim.world:setGravity({ x = -20 * up.x, y = -20 * up.y, z = -20 * up.z })
    end)
    after_each(function()
      folder.remove()
    end)

    local function begin(nodes, format, tuning)
      function write(scene)
        return folder.write("yard." .. (format or "glb"), Scenes[format or "glb"](scene))
      end
      level = sim:watchLevel(write(nodes), { rotation = frame.rotation }).level
      tuning = tuning or {}
      tuning.up = frame.up
      hero = sim:spawn({ tuning = tuning })
      sim:advance(0.1)
      for _, name in ipairs({ "landed", "modeChanged", "crushed" }) do
        hero:on(name, function()
          table.insert(events, name)
        end)
      end
    end

    local function reload(nodes)
      write(nodes)
      sim:advance(0.25)
    end

    local function assertStands(x, y, z)
      local at = { frame.toLevel(hero.position) }
      for axis, wanted in ipairs({ x, y, z }) do
        assert.are.near(wanted, at[axis], 0.01)
      end
      assert.are.same({ "grounded", {} }, { hero.mode, events })
      local filter = { ignore = { [hero.id] = true }, up = frame.up }
      local hit = sim.world:overlapCapsule(hero.position, hero.radius, hero.height, filter)
      assert.is_true(not hit or hit.distance < 0.002)
    end

    it("stays on a floor that was swapped or renamed, and feels its new surface", function()
      begin({ floor(0) })
      reload({ block("Ground", 0, { 30, 2, 30 }) })
      assertStands(0, 0, 0)
      assert.are.equal("Ground", hero.support)
      reload({ block("Ground", 0, { 30, 2, 30 }, { extras = { surface = { conveyor = { 2, 0, 0 } } } }) })
      assert.are.near(2, hero.velocity.x, 1e-6)
      assert.are.same({}, events)
    end)

    for _, form in ipairs({ "cube", "sheet", "inward" }) do
      for _, rise in ipairs({ -0.1, 0.05, 0.14, 0.2, 0.6, 0.95, 1.3, 1.7, 1.85, 2.5, 12 }) do
        it(("stands on a %s floor that has risen by %g m"):format(form, rise), function()
          begin({ floor(0, { form = form }) })
          reload({ floor(rise, { form = form }) })
          assertStands(0, rise, 0)
        end)
      end
    end

    for _, form in ipairs({ "cube", "muddled", "bottomless", "inward" }) do
      it(("leaves a %s mesh that swallows it by the nearest side"):format(form), function()
        begin({ floor(0) })
        reload({ floor(0), block("Rock", 3, { 3, 3, 4 }, { x = 0.5, form = form }) })
        assertStands(-1 - hero.radius, 0, 0)
      end)
    end

    for _, name in ipairs({ "Basement", "Floor" }) do
      it("follows a floor that has risen over its head, with other ground below in " .. name, function()
        local basement = block(name, -3, { 40, 1, 40 })
        begin({ floor(0), basement }, "obj")
        reload({ floor(5), basement })
        assertStands(0, 5, 0)
      end)
    end

    for name, ground in pairs({ ["the void"] = {}, ["other ground"] = { block("Ground", -9, { 40, 1, 40 }) } }) do
      it("follows a house that has risen by more than its height, over " .. name, function()
        begin({ floor(0), block("Roof", 4, { 9, 1, 9 }), ground[1] })
        reload({ floor(6), block("Roof", 10, { 9, 1, 9 }), ground[1] })
        assertStands(0, 6, 0)
      end)
    end

    it("goes down with a floor that has sunk, under a new roof of the same object", function()
      begin({ floor(0) }, "obj")
      reload({ floor(-0.1), floor(5) })
      assertStands(0, -0.1, 0)
    end)

    it("is freed by a reload that the game makes, as is one of another simulation", function()
      begin({ floor(0) })
      local guest = cc.Simulation.new({ world = sim.world, stepWorld = false })
      local other = guest:spawn({ id = "other", position = { x = 5, y = 0, z = 0 }, tuning = { up = frame.up } })
      level.reload(Scenes.glb({ floor(0), block("Rock", 3, { 30, 3, 30 }) }))
      assertStands(0, 3, 0)
      assert.are.near(3, select(2, frame.toLevel(other.position)), 0.01)
    end)

    for setter, values in pairs({ setEnabled = { false, true }, setFilter = { 2, 1 } }) do
      it("leaves a thick mesh that " .. setter .. " brings back, in a replay too", function()
        begin({ floor(0), block("Rock", 3, { 3, 3, 4 }, { x = 9 }) }, nil, { mask = 1 })
        local world, recorder = sim.world, cc.Recording.record(sim)
        world[setter](world, "Rock", values[1])
        hero:teleport({ x = 8.5, y = 0, z = 0 })
        sim:advance(0.1)
        world[setter](world, "Rock", values[2])
        sim:advance(0.1)
        assertStands(7.5 - hero.radius, 0, 0)
        local recording = recorder:stop()
        assert.is_nil(recording:replay().difference)
        local player = recording:play(sim)
        while not player.finished do
          sim:tick()
        end
        assert.is_nil(player.difference)
      end)
    end

    it("stays in a room that is enabled round it", function()
      begin({ floor(0), block("Room", 4, { 10, 4.5, 10 }, { form = "inward", extras = { enabled = 0 } }) })
      sim.world:setEnabled("Room", true)
      sim:advance(0.1)
      assertStands(0, 0, 0)
    end)

    it("leaves a loose body that is put over it", function()
      begin({ floor(0) })
      reload({ floor(0), block("Crate", 3, { 3, 3, 6 }, { x = 0.5, extras = { motion = "dynamic", mass = 900 } }) })
      local x = frame.toLevel(hero.position)
      assert.is_true(x < -1.29 and x > -2)
      assertStands(x, 0, 0)
    end)

    it("leaves a wide, mirrored one by the top", function()
      begin({ floor(0) })
      reload({ floor(0), block("Rock", 5, { -20, 6, 20 }) })
      assertStands(0, 5, 0)
    end)

    it("leaves meshes that overlap, in a level that is one object", function()
      local room = block("All", 9, { 30, 9, 30 }, { form = "inward" })
      begin({ room }, "obj")
      reload({ room, block("All", 2.5, { 12, 3, 12 }), block("All", 4, { 10, 2, 10 }) })
      assertStands(0, 4, 0)
    end)

    it("stands on a one-way floor that has risen, and stays under a new one", function()
      local function plank(top)
        return floor(top, { extras = { oneWay = 1 } })
      end
      begin({ plank(0) })
      reload({ plank(1.2) })
      assertStands(0, 1.2, 0)
      reload({ plank(1.2), block("Shelf", 3.1, { 4, 1, 4 }, { form = "sheet", extras = { oneWay = 1 } }) })
      assertStands(0, 1.2, 0)
    end)

    it("leaves a slot that has become too narrow by its open end", function()
      begin({ floor(0) })
      reload({
        floor(0),
        block("East", 9, { 9, 9, 4 }, { x = 4.65, z = 1 }),
        block("West", 9, { 9, 9, 4 }, { x = -4.65, z = 1 }),
      })
      local x, _, z = frame.toLevel(hero.position)
      assert.is_true(math.abs(x) < 0.15 and z < -1 and z > -2)
      assertStands(x, 0, z)
    end)

    it("goes on with its jump from a floor that has risen over it", function()
      begin({ floor(0) })
      hero.input:press("jump")
      sim:advance(0.1)
      events = {}
      write({ floor(4) })
      sim:advance(0.05)
      assert.is_true(select(2, frame.toLevel(hero.position)) > 4.05)
      assert.are.same({ "airborne", {} }, { hero.mode, events })
    end)

    it("is not put out over a drop", function()
      local ledge = block("Ledge", 0, { 10, 1, 10 }, { x = 4.5 })
      begin({ ledge })
      reload({ ledge, block("Rock", 3, { 10, 3, 10 }, { x = 4.5 }) })
      assertStands(0, 3, 0)
    end)

    it("keeps to its plane", function()
      begin({ floor(0) }, nil, { plane = { normal = { x = 1, y = 0, z = 0 }, point = { x = 0, y = 0, z = 0 } } })
      reload({ floor(0), block("Rock", 5, { 2, 5, 6 }, { z = 1 }) })
      assertStands(0, 0, -2 - hero.radius)
    end)

    it("stays in a room that is built round it, changed or taken away", function()
      begin({ floor(0) })
      for _, width in ipairs({ 10, 14 }) do
        reload({ floor(0), block("Room", 4, { width, 4.5, width }, { form = "inward" }) })
        assertStands(0, 0, 0)
      end
      reload({ floor(0) })
      assertStands(0, 0, 0)
    end)

    it("stays in a closed mesh that held it before", function()
      begin({ block("Hall", 5, { 8, 5, 8 }) })
      reload({ block("Renamed", 3, { 10, 3, 10 }) })
      assertStands(0, 0, 0)
    end)

    it("stays under a new roof, in a sensor, and in what it does not collide with", function()
      begin({ floor(0) }, nil, { mask = 1 })
      reload({
        floor(0),
        block("Roof", 2.5, { 900, 1, 900 }, { form = "sheet" }),
        block("Zone", 3, { 4, 3, 4 }, { extras = { sensor = 1 } }),
        block("Ghost", 3, { 4, 3, 4 }, { extras = { group = 2 } }),
      })
      assertStands(0, 0, 0)
    end)

    it("falls when its floor is taken from under a roof", function()
      local roof = block("Roof", 4, { 9, 1, 9 })
      begin({ floor(0), roof })
      reload({ roof })
      assert.are.equal("airborne", hero.mode)
      assert.is_true(select(2, frame.toLevel(hero.position)) < -0.3)
    end)

    it("keeps its speed and its view when it is freed", function()
      begin({ floor(0) })
      hero.input:setLook(30, -10)
      hero.input:setMove(0, 1)
      sim:advance(0.25)
      local speed = hero.stats.speed
      write({ floor(1.4) })
      sim:advance(1 / 60)
      assert.is_true(hero.stats.speed >= speed - 1e-6)
      assert.are.near(1.4, select(2, frame.toLevel(hero.position)), 0.01)
      assert.are.same({ 30, -10, {} }, { hero.yaw, hero.pitch, events })
    end)
  end)
end
