# Gives all the macros one copy of each of SRAM22's replica cells. No shape changes.
# Usage: klayout -b -r merge_replicas.rb -rd input=FILE -rd output=FILE
#
# Each kind of macro brings its own copies, which the stream-out tells apart as NAME$1, NAME$2...
# Precheck refuses every cell named after OpenRAM but these, and knows them only by NAME.

def drawing(cell)
  layout = cell.layout
  layout.layer_indexes.map do |layer|
    shapes = []
    found = cell.begin_shapes_rec(layer)
    until found.at_end?
      shape = found.shape
      shapes << (shape.is_text? ? shape.text : shape.polygon).transformed(found.trans).to_s
      found.next
    end
    shapes.sort
  end
end

layout = RBA::Layout.new
layout.read($input)
layout.each_cell.map(&:name).grep(/openram.*\$\d+\z/).each do |name|
  copy, original = layout.cell(name), layout.cell(name.rpartition("$").first)
  # A copy has already gone if its only parent was a copy.
  next unless copy && original && drawing(copy) == drawing(original)

  copy.each_parent_inst.map(&:child_inst).each { |instance| instance.cell = original }
  copy.prune_cell
end
options = RBA::SaveLayoutOptions.new
options.gds2_write_timestamps = false
layout.write($output, options)
