local Examples = require("spec.fixtures.examples")
local Shell = require("spec.fixtures.shell")

describe("the example at", function()
  for page in Shell.run("ls README.md CHANGELOG.md docs/*.md").output:gmatch("[^\n]+") do
    local file = assert(io.open(page))
    local text = file:read("a")
    file:close()
    for _, example in ipairs(Examples.find(text)) do
      it(("%s:%d runs"):format(page, example.line), function()
        assert(Examples.run(example, page))
      end)
    end
  end
end)

describe("the kit's reference", function()
  local reference = Shell.run("cat docs/kit.md").output .. "\n## "
  for name in Shell.run("ls lua/characterController/movement").output:gmatch("(%w+)%.lua") do
    it("shows all that movement." .. name .. " has", function()
      local section = assert(reference:match("\n## `movement%." .. name .. "`\n(.-)\n## "))
      for member in pairs(require("characterController.movement." .. name)) do
        assert.matches("`%w+%." .. member .. "[(`]", section)
      end
    end)
  end
end)

describe("the runner of examples", function()
  --- Runs the last example of a page in which ~ stands for a fence and | for a line's end.
  local function runLast(page)
    local examples = Examples.find((page:gsub("~", "```"):gsub("|", "\n")))
    return Examples.run(examples[#examples], "page.md")
  end

  for what, page in pairs({
    ["continues a block"] = "~lua|local a = 1|~|~lua|-- b.lua|return 2|~|~lua continue|print(a, 'b') --> 1  b|~",
    ["supplies files"] = "~|# a.obj|~|~lua|-- in/b.lua|return 2|~"
      .. "|~lua|io.lines('a.obj') print(dofile('in/b.lua')) --> 2|~",
    ["runs a spec"] = "~lua|describe('a', function() it('b', function() assert.equal(1, 1) end) end)|~",
  }) do
    it(what, function()
      assert(runLast(page))
    end)
  end

  for message, page in pairs({
    ["page.md:3: broken"] = "Text|~lua|error('broken')|~",
    ["page.md:2: promises 2, prints 1"] = "~lua|print(1) --> 2|~",
    ["promises 1, prints nothing"] = "~lua|if false then print(1) end --> 1|~",
    ["page.md:5: the global a is not defined"] = "~lua|local a = 1|~|~lua|print(a)|~",
    ["sets the global a"] = "~lua|a = 1|~",
    ["1 failure"] = "~lua|describe('a', function() it('b', function() assert.equal(1, 2) end) end)|~",
  }) do
    it("fails with " .. message, function()
      local passed, output = runLast(page)
      assert.is_false(passed)
      assert.matches(message, (output:gsub("\27%[%d+m", "")), 1, true)
    end)
  end
end)
