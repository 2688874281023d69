local Scratch = require("spec.fixtures.scratch")
local Watch = require("characterController.internal.reload.watch")

describe("a watch", function()
  local file, watch, applied
  before_each(function()
    file, applied = Scratch.new("one"), {}
    watch = Watch.new(file.path, function(text, path)
      if text == "bad" then
        return nil, path .. " is bad"
      end
      applied[#applied + 1] = text
      return true
    end)
    assert.is_true(watch:poll())
  end)
  after_each(function()
    file:remove()
  end)

  it("sees quick saves of equal size, and no save that changes nothing", function()
    for _, text in ipairs({ "two", "six" }) do
      file:save(text)
      assert.is_true(watch:poll())
      file:save(text)
      assert.is_false(watch:poll())
    end
    assert.are.same({ "one", "two", "six" }, applied)
  end)

  it("sees a save by rename, and a change far into a long file", function()
    local padding = (" "):rep(5000)
    for _, text in ipairs({ padding .. "a", padding .. "b" }) do
      assert(os.rename(Scratch.new(text).path, file.path))
      assert.is_true(watch:poll())
      assert.are.equal(text, applied[#applied])
    end
  end)

  it("tells of a refusal or a missing file once, and recovers", function()
    file:save("bad")
    assert.are.same({ nil, file.path .. " is bad" }, { watch:poll() })
    assert.is_false(watch:poll())
    file:remove()
    assert.are.same({ nil, file.path .. ": No such file or directory" }, { watch:poll() })
    assert.is_false(watch:poll())
    file:save("one")
    assert.is_true(watch:poll())
  end)

  it("drops a BOM and carriage returns", function()
    file:save("\239\187\191a\r\nb\rc")
    assert.is_true(watch:poll())
    assert.are.equal("a\nb\nc", applied[2])
  end)

  it("refuses a huge file, UTF-16 and a folder", function()
    file:save(("x"):rep(2 ^ 21))
    assert.are.same({ nil, file.path .. ":1: the script is larger than 1 MiB" }, { watch:poll() })
    file:save("\255\254r\0e\0")
    assert.are.same({ nil, file.path .. ":1: the script is UTF-16; save it as UTF-8" }, { watch:poll() })
    assert.are.same({ nil, "spec: Is a directory" }, { Watch.new("spec", error):poll() })
  end)

  it("does nothing once closed", function()
    watch:close()
    file:save("two")
    assert.is_false(watch:poll())
    assert.are.same({ "one" }, applied)
  end)
end)
