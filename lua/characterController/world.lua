--- Bodies and the queries on them. The methods are C functions, described in internal/meta/types.lua.
return require("characterController.native").World
