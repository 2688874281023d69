local Files = require("characterController.internal.base.files")
local LevelFiles = require("spec.fixtures.level_files")
local Scenes = require("spec.fixtures.level_scenes")
local Shell = require("spec.fixtures.shell")
local cc = require("characterController")
local lfs = require("lfs")

-- No code page has all of these, and the last takes two units of UTF-16.
local ODD = "Größe 地図 🙂"
local LONG = (("long"):rep(20) .. "/"):rep(4)

describe("the system's files", function()
  local folder, remove, sim

  setup(function()
    folder, remove = Shell.folder({ [ODD .. "/kept"] = "", [LONG .. "kept"] = "", ["plain/kept"] = "" })
  end)
  teardown(function()
    remove()
  end)
  before_each(function()
    sim = cc.Simulation.new({ world = cc.World.new() })
  end)
  after_each(function()
    sim.world:close()
  end)

  local function top()
    return sim.world:raycast({ x = 0.1, y = 50, z = 0.2 }, { x = 0, y = -1, z = 0 }, 100).point.y
  end

  -- stylua: ignore
  local spellings = {
    ["a path that is not ASCII"] = { ODD .. "/" .. ODD },
    ["a path of over 260 characters"] = { LONG .. "a" },
    ["a drive and backslashes"] = Shell.WINDOWS and { ODD .. "/b", function(path)
      return lfs.currentdir():sub(1, 2) .. path:gsub("/", "\\")
    end } or nil,
  }

  for name, spelling in pairs(spellings) do
    describe("under " .. name, function()
      --- The path as the fixtures take it, and as the library gets it.
      local function paths(ending)
        local path = folder .. "/" .. spelling[1] .. ending
        return path, spelling[2] and spelling[2](path) or path
      end

      it("load and reload a tuning", function()
        local path, given = paths(".lua")
        local hero = sim:spawn()
        assert(Files.replace(given, "return { walkSpeed = 3 }"))
        assert.equal("return { walkSpeed = 3 }", Shell.read(path))
        local watch = hero:watchTuning(given)
        assert(Files.replace(given, "return { walkSpeed = 4 }"))
        assert.same({ true, 4 }, { watch:poll(), hero.tuning.walkSpeed })
        assert(Files.replace(given, "return {\n  walkspeed = 4 }"))
        assert.equal(given .. ":2: ", select(2, watch:poll()):sub(1, #given + 4))
      end)

      it("save a recording over another, and load it", function()
        local path, given = paths(".rec")
        sim:spawn()
        local recorder = cc.Recording.record(sim)
        for _ = 1, 2 do
          sim:tick()
          assert(recorder:getRecording():save(given))
        end
        local bytes = recorder:stop():encode()
        assert.same({ bytes, bytes }, { Shell.read(path), assert(cc.Recording.load(given)):encode() })
      end)

      if LevelFiles.readerIsBuilt then
        it("load and reload a level, whose buffer has a percent-encoded name", function()
          local path, given = paths(".gltf")
          local text, buffer = Scenes.gltf({ Scenes.floor(1) }, "b%C3%BChne%20%E5%9C%B0.bin")
          local beside = path:match(".*/") .. "bühne 地.bin"
          assert(Files.replace(given, text) and Files.replace(beside, buffer))
          local watch = sim:watchLevel(given)
          assert.near(1, top(), 1e-6)
          local half, one = LevelFiles.pack("f", { 0.5 }), LevelFiles.pack("f", { 1 })
          assert(Files.replace(beside, (buffer:gsub("....", { [half] = one }))))
          assert.is_true(watch:poll())
          assert.near(1.5, top(), 1e-6)
        end)
      end
    end)
  end

  it("keep every byte", function()
    local path, bytes = folder .. "/plain/bytes", "a\r\nb\n\26\0\255\r"
    assert(Files.replace(path, bytes))
    assert.same({ bytes, bytes }, { Shell.read(path), (Files.read(path, 100)) })
    assert.equal(bytes:sub(1, 4), (Files.read(path, 3)))
  end)

  it("take a name that is as long as one can be", function()
    local path = folder .. "/plain/" .. ("n"):rep(255)
    assert(Files.replace(path, "long"))
    assert.equal("long", (Files.read(path, 100)))
  end)

  it("name the same faults on every platform", function()
    local absent, inner = folder .. "/absent/a", folder .. "/plain"
    assert.equal(absent .. ": No such file or directory", (select(2, Files.read(absent, 1))))
    assert.equal(inner .. ": Is a directory", (select(2, Files.read(inner, 1))))
    assert.equal(absent .. ": cannot be written: No such file or directory", select(2, Files.replace(absent, "")))
    assert.equal(inner .. ": cannot be written: Is a directory", select(2, Files.replace(inner, "")))
    assert.matches("that is no file's name", (select(2, Files.read(inner .. "/kept\0.lua", 1))), 1, true)
  end)

  it("read a device, but do not watch one", function()
    local device = Shell.WINDOWS and "NUL" or "/dev/null"
    assert.equal("", (Files.read(device, 1)))
    assert.error_matches(function()
      sim:spawn():watchTuning(device)
    end, "expected a file, got a device or a pipe")
  end)

  it("let an editor write, rename and delete what is watched", function()
    local path, hero = folder .. "/plain/feel.lua", sim:spawn()
    Shell.write(path, "return { walkSpeed = 1 }")
    local watch = hero:watchTuning(path)
    Shell.write(path, "return { walkSpeed = 2 }")
    assert.same({ true, 2 }, { watch:poll(), hero.tuning.walkSpeed })
    Shell.write(path .. ".new", "return { walkSpeed = 3 }")
    assert(os.rename(path, path .. ".old") and os.rename(path .. ".new", path) and os.remove(path .. ".old"))
    assert.same({ true, 3 }, { watch:poll(), hero.tuning.walkSpeed })
    assert(os.remove(path))
  end)

  it("keep a watch waiting while an editor has locked its file", function()
    local tuning, level = folder .. "/plain/locked.lua", folder .. "/plain/locked.obj"
    local function save(amount)
      Shell.write(tuning, ("return { walkSpeed = %d }"):format(amount))
      Shell.write(level, Scenes.obj({ Scenes.floor(amount) }))
    end
    save(1)
    local watches = { sim:spawn():watchTuning(tuning), LevelFiles.readerIsBuilt and sim:watchLevel(level) or nil }
    save(2)
    for _, watch in ipairs(watches) do
      local read = stub(Files, "read").returns(nil, "another program is using the file", true)
      local whileLocked = watch:poll()
      read:revert()
      assert.same({ false, true }, { whileLocked, watch:poll() })
    end
  end)

  describe("as Notepad saves them", function()
    local function save(name, text)
      local path = folder .. "/plain/" .. name
      Shell.write(path, "\239\187\191" .. text:gsub("\n", "\r\n"))
      return path
    end

    it("give the same tuning, and the same line for a fault", function()
      local hero = sim:spawn()
      local watch = hero:watchTuning(save("crlf.lua", "return {\n  walkSpeed = #[[a\nb]],\n}\n"))
      assert.equal(3, hero.tuning.walkSpeed)
      save("crlf.lua", "return {\n\n  walkspeed = 1,\n}\n")
      assert.matches("crlf.lua:3: walkspeed", select(2, watch:poll()), 1, true)
    end)

    it("give the same rebinds", function()
      local first, second = cc.Input.new(), cc.Input.new()
      first:rebind("jump", { "key:j" })
      assert(second:importBindings(Shell.read(save("rebinds.lua", first:exportBindings()))))
      assert.equal(first:exportBindings(), second:exportBindings())
    end)

    if LevelFiles.readerIsBuilt then
      it("give the same level", function()
        local text = Scenes.obj({ Scenes.floor(2) })
        local level = sim.world:addLevel("crlf.obj", { data = text })
        assert.same({ added = {}, changed = {}, removed = {} }, level.reload(Shell.read(save("crlf.obj", text))))
      end)
    end
  end)
end)
