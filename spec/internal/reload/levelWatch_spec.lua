local Files = require("spec.fixtures.level_files")
local Scenes = require("spec.fixtures.level_scenes")
local Shell = require("spec.fixtures.shell")
local SystemFiles = require("characterController.internal.base.files")
local Worlds = require("spec.fixtures.worlds")
local cc = require("characterController")
local lfs = require("lfs")
local reloadReports = require("spec.fixtures.reload_reports")

local block, floor = Scenes.block, Scenes.floor

describe("a watched level", function()
  local folder, world, sim, reports

  before_each(function()
    folder, world = Files.folder(), Worlds.of({})
    sim = cc.Simulation.new({ world = world })
    reports = reloadReports(sim, "path")
  end)
  after_each(function()
    folder.remove()
  end)

  local function save(nodes)
    return folder.write("yard.glb", Scenes.glb(nodes))
  end

  local function top()
    return world:raycast({ x = 0.1, y = 50, z = 0.2 }, { x = 0, y = -1, z = 0 }, 100).point.y
  end

  it("is added at once with its options, and follows each save in the next advance", function()
    local path = save({ floor(1), Scenes.marker("Spawn", { 1, 1, 0 }) })
    local watch = sim:watchLevel(path, { prefix = "a/", scale = 2 })
    local level = watch.level
    assert.are.same({ "a/Floor" }, level.ids)
    sim:advance(0.1)
    save({ floor(2), block("Wall", 5, { 1, 3, 1 }, { x = 9 }), Scenes.marker("Spawn", { 3, 2, 0 }) })
    sim:tick()
    assert.are.near(2, top(), 1e-6)
    sim:advance(0)
    sim:advance(0)
    assert.are.near(4, top(), 1e-6)
    assert.are.same({ { path }, { "a/Floor", "a/Wall" }, 6 }, { reports, level.ids, level.markers.Spawn.position.x })
    assert.are.equal(level, watch.level)
  end)

  it("swaps only the bodies that changed", function()
    local lift = block("Lift", 1, { 2, 1, 2 }, { x = 5, extras = { motion = "kinematic" } })
    local watch = sim:watchLevel(save({ floor(0), lift, block("Old", 1, { 1, 1, 1 }, { x = -5 }) }))
    world:setVelocity("Lift", { x = 0, y = 1, z = 0 })
    sim:advance(0.25)
    local before = { world:getRevision("Lift"), world:getTransform("Lift") }
    save({ floor(-1), lift })
    assert.is_true(watch:poll())
    assert.are.same(before, { world:getRevision("Lift"), world:getTransform("Lift") })
    assert.are.same({ "Floor", "Lift" }, world:getIds())
    assert.are.same({}, reports)
  end)

  it("takes a save of the same bytes for none", function()
    local watch = sim:watchLevel(save({ floor(0) }))
    save({ floor(0) })
    assert.is_false(watch:poll())
  end)

  it("sees saves of one size that follow each other at once, with their times put back", function()
    local path = folder.write("yard.obj", Scenes.obj({ floor(0) }))
    local watch = sim:watchLevel(path)
    for height = 1, 40 do
      lfs.touch(folder.write("yard.obj", Scenes.obj({ floor(height) })), 1000, 1000)
      assert.is_true(watch:poll())
      assert.are.near(height, top(), 1e-6)
    end
  end)

  it("sees a save by rename", function()
    local path = save({ floor(0) })
    local watch = sim:watchLevel(path)
    assert(SystemFiles.replace(path, Scenes.glb({ floor(3) })))
    assert.is_true(watch:poll())
    assert.are.near(3, top(), 1e-6)
  end)

  it("stops reading a file that stays as it is", function()
    local watch = sim:watchLevel(save({ floor(0) }))
    local read = spy.on(SystemFiles, "read")
    finally(function()
      read:revert()
    end)
    local deadline = os.time() + 60
    repeat
      read:clear()
      assert.is_false(watch:poll())
    until #read.calls == 0 or os.time() > deadline
    sim:advance(0)
    assert.spy(read).was.called(0)
    save({ floor(1) })
    assert.is_true(watch:poll())
    assert.spy(read).was.called()
  end)

  local whole = Scenes.glb({ floor(5) })
  for name, spoil in pairs({
    ["no level"] = function()
      folder.write("yard.glb", "not a level")
    end,
    empty = function()
      folder.write("yard.glb", "")
    end,
    ["half written"] = function()
      folder.write("yard.glb", whole:sub(1, #whole - 40))
    end,
    missing = os.remove,
    ["too large"] = function(path)
      local file = assert(io.open(path, "wb"))
      file:seek("set", 2 ^ 30)
      file:write("!")
      file:close()
    end,
    ["a pipe #posix"] = function(path)
      os.remove(path)
      assert.are.equal(0, Shell.run("mkfifo " .. Shell.quote(path)).status)
    end,
    ["wrong in its extras"] = function()
      save({ floor(5), block("Door", 1, { 1, 1, 1 }, { extras = { motion = "wobbly" } }) })
    end,
  }) do
    it("stays when a save is " .. name .. ", says why once, and takes the next", function()
      local path = save({ floor(0) })
      local watch = sim:watchLevel(path)
      spoil(path)
      for _ = 1, 3 do
        sim:advance(1 / 60)
      end
      assert.are.same({ 1, { "Floor" } }, { #reports, watch.level.ids })
      assert.are.equal(path .. ": ", reports[1]:sub(1, #path + 2))
      assert.are.near(0, top(), 1e-6)
      os.remove(path)
      save({ floor(0) })
      sim:advance(0)
      assert.are.equal(path, reports[2])
    end)
  end

  it("stays when an OBJ file breaks off where it could have ended", function()
    local text = Scenes.obj({ block("Wall", 1, { 1, 1, 1 }, { x = 5 }), floor(0) })
    local watch = sim:watchLevel(folder.write("yard.obj", text))
    folder.write("yard.obj", text:match("^(.*)\no Floor"))
    assert.matches("half written", select(2, watch:poll()))
    assert.are.near(0, top(), 1e-6)
    folder.write("yard.obj", text:match("^(.*)o Floor"))
    assert.is_true(watch:poll())
    assert.are.same({ "Wall" }, world:getIds())
  end)

  it("stays when an OBJ file breaks off before an object's faces, unless it is saved so again", function()
    local text = Scenes.obj({ block("Wall", 1, { 1, 1, 1 }, { x = 5 }), floor(0) })
    local watch = sim:watchLevel(folder.write("yard.obj", text))
    folder.write("yard.obj", text .. "o Roof\nv 0 9 0\n")
    assert.matches("half written", select(2, watch:poll()))
    for _, ending in ipairs({ "o Floor\n", "o Floor\nv [^\n]*\n", "\nv [^\n]*\n" }) do
      folder.write("yard.obj", text:match("^.*" .. ending))
      assert.matches("half written", select(2, watch:poll()))
      assert.is_false(watch:poll())
      assert.are.same({ "Floor", "Wall" }, world:getIds())
    end
    lfs.touch(watch.path, 1000, 1000)
    assert.is_true(watch:poll())
    assert.are.same({ "Wall" }, world:getIds())
  end)

  it("waits for the program that writes an OBJ file to close it #writers", function()
    local watch = sim:watchLevel(folder.write("yard.obj", Scenes.obj({ floor(0) })))
    local file = assert(io.open(watch.path, "wb"))
    for line in Scenes.obj({ block("Wall", 1, { 1, 1, 1 }, { x = 5 }), floor(2) }):gmatch(".-\n") do
      file:write(line)
      file:flush()
      assert.is_false(watch:poll())
    end
    file:close()
    assert.is_true(watch:poll())
    assert.are.near(2, top(), 1e-6)
  end)

  it("stays when the game's function fails, and tries the same bytes again when they are saved again", function()
    local fails = false
    local path = save({ floor(0) })
    local watch = sim:watchLevel(path, {
      body = function()
        assert(not fails, "no such prefab")
      end,
    })
    fails = true
    save({ floor(1) })
    local reloaded, message = watch:poll()
    assert.is_nil(reloaded)
    assert.matches("yard%.glb.*no such prefab", message)
    lfs.touch(path, 1000, 1000)
    assert.is_false(watch:poll())
    assert.are.near(0, top(), 1e-6)
    fails = false
    lfs.touch(path, 2000, 2000)
    assert.is_true(watch:poll())
    assert.are.near(1, top(), 1e-6)
  end)

  describe("with its buffer in another file", function()
    local watch
    local grown = { floor(2), block("Roof", 9, { 1, 1, 1 }, { x = 9, form = "sheet" }) }

    before_each(function()
      local text, buffer = Scenes.gltf({ floor(0) }, "yard.bin")
      folder.write("yard.bin", buffer)
      watch = sim:watchLevel(folder.write("yard.gltf", text))
    end)

    for _, name in ipairs({ "yard.bin", "other.bin" }) do
      for order, files in pairs({ before = { name, "yard.gltf" }, after = { "yard.gltf", name } }) do
        it(("follows when %s is written %s it"):format(name, order), function()
          local text, buffer = Scenes.gltf(grown, name)
          for _, file in ipairs(files) do
            assert.are.near(0, top(), 1e-6)
            folder.write(file, file == name and buffer or text)
            watch:poll()
          end
          assert.are.near(2, top(), 1e-6)
          assert.is_false(watch:poll())
        end)
      end
    end

    it("follows a save of the buffer alone", function()
      local _, buffer = Scenes.gltf({ floor(0) }, "yard.bin")
      local half, one = Files.pack("f", { 0.5 }), Files.pack("f", { 1 })
      local function grow(number)
        return number == half and one or number
      end
      folder.write("yard.bin", (buffer:gsub("....", grow)))
      assert.is_true(watch:poll())
      assert.are.near(0.5, top(), 1e-6)
    end)
  end)

  it("waits for the end of a tick", function()
    local watch, polled = sim:watchLevel(save({ floor(0) })), nil
    sim:spawn({ position = { x = 9, y = 0, z = 0 } }):after("movement", function()
      polled = watch:poll()
    end)
    save({ floor(-1) })
    sim:tick()
    assert.are.same({ false, true }, { polled, watch:poll() })
  end)

  it("ends when it is closed, and when its level is removed", function()
    local path = save({ floor(0) })
    local closed, removed = sim:watchLevel(path, { prefix = "a" }), sim:watchLevel(path, { prefix = "b" })
    closed:close()
    removed.level.remove()
    save({ floor(1) })
    sim:advance(0)
    assert.are.same({ {}, { "aFloor" }, true, false }, { reports, world:getIds(), removed.closed, closed:poll() })
    assert.are.near(0, top(), 1e-6)
  end)

  it("refuses what it cannot watch, and adds nothing", function()
    local path = save({ floor(0) })
    for message, arguments in pairs({
      ["path: expected"] = { 5 },
      ["absent.glb"] = { folder.path .. "/absent.glb" },
      ["options: expected"] = { path, 5 },
      ["options.data"] = { path, { data = whole } },
      ["scale"] = { path, { scale = "big" } },
    }) do
      local started, problem = pcall(sim.watchLevel, sim, arguments[1], arguments[2])
      assert.is_false(started)
      assert.matches(message, problem, 1, true)
    end
    save({ floor(1) })
    sim:advance(0)
    assert.are.same({ {}, {} }, { world:getIds(), reports })
  end)

  it("is in a recording, with the freeing of a character", function()
    sim:watchLevel(save({ floor(0) }))
    local hero = sim:spawn()
    local recorder = cc.Recording.record(sim)
    hero.input:setMove(0, 0.3)
    for _, nodes in ipairs({ { floor(0) }, { floor(1.3) }, { floor(1.3), block("Rock", 4, { 9, 4, 9 }) } }) do
      save(nodes)
      sim:advance(0.25)
    end
    assert.are.near(4, hero.position.y, 0.01)
    assert(recorder:stop():save(folder.path .. "/play.rec"))
    local recording = assert(cc.Recording.load(folder.path .. "/play.rec"))
    local other = recording:newSimulation()
    local player = recording:play(other)
    while not player.finished do
      other:tick()
    end
    assert.is_nil(player.difference)
    assert.are.same(hero.position, other:get(hero.id).position)
    other.world:close()
  end)
end)
