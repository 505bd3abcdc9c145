# Runs a project's test-unit suite from its top folder, and writes calls.json: for each method of
# the project that ran, its file and line, and those of each line that called it.
require "json"
require "set"

root = "#{Dir.pwd}/"
calls = Set.new
tracer = TracePoint.new(:call) do |point|
  next unless point.path.start_with?(root)

  site = caller_locations(2, 1)&.first
  next unless site&.path&.start_with?(root)

  calls << [point.path.delete_prefix(root), point.lineno, site.path.delete_prefix(root), site.lineno]
end

# Handlers run last to first, so this one runs after the tests.
process = Process.pid
at_exit do
  tracer.disable
  File.write("#{root}calls.json", JSON.generate(calls.to_a)) if Process.pid == process
end

tracer.enable
$LOAD_PATH.unshift("#{root}lib", "#{root}test")
Dir.glob("#{root}test/**/test_*.rb").sort.each { |file| require file }
