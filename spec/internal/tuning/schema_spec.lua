local Shell = require("spec.fixtures.shell")
local Tuning = require("characterController.tuning")
local row = require("spec.fixtures.tuning_rows")

describe("the docs' tables of tuning keys", function()
  it("hold each key of the schema once, as it is declared, and no other", function()
    local documented, declared = {}, {}
    local inTable = false
    for line in Shell.run("cat docs/*.md").output:gmatch("(.-)\n") do
      inTable = line == "| Tuning key | Default | Takes | Meaning |" or (inTable and line:find("^|") ~= nil)
      if inTable and line:find("^| `") then
        documented[line] = (documented[line] or 0) + 1
      end
    end
    for _, entry in ipairs(Tuning.describe()) do
      assert.is_string(entry.description, entry.key)
      declared[row(entry)] = 1
    end
    assert.are.same(declared, documented, "./dev lua spec/fixtures/tuning_rows.lua prints the rows")
  end)
end)
