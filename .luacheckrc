-- The library also loads in LuaJIT, so it keeps to what every Lua has.
std = "lua54"
files["lua"] = { std = "min" }
files["lua/characterController/internal/meta"] = { unused_args = false } -- Declarations without bodies.
files["spec"] = { std = "+busted", read_globals = { "jit", "newproxy" } }
files["examples/love"] = { std = "luajit+love" }
files["examples/user_spec"] = { std = "+busted" }
max_line_length = 120
exclude_files = { "build", ".tools" }
