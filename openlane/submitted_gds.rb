# Writes the flow's GDS as precheck needs it. No shape of a mask layer changes.
# Usage: klayout -b -r submitted_gds.rb -rd input=FILE -rd output=FILE

BOUNDARY = [235, 4]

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

# Each kind of macro brings its own replica cells, which the stream-out tells apart as NAME$1,
# NAME$2... Precheck refuses every cell named after OpenRAM but these, and knows them only by NAME.
def merge_replicas(layout)
  layout.each_cell.map(&:name).grep(/openram.*\$\d+\z/).each do |name|
    copy, original = layout.cell(name), layout.cell(name.rpartition("$").first)
    # A copy has already gone if its only parent was a copy.
    next unless copy && original && drawing(copy) == drawing(original)

    copy.each_parent_inst.map(&:child_inst).each { |instance| instance.cell = original }
    copy.prune_cell
  end
end

# For LVS, Magic passes each macro through a LEF. Unless the macro has a boundary from its origin,
# that moves it by the margin around its shapes, and its pins miss their wires.
def bound_macros(layout)
  boxes = layout.cells("sram22_*x*").map { |macro| [macro, macro.bbox + RBA::Point.new(0, 0)] }
  boxes.each { |macro, box| macro.shapes(layout.layer(*BOUNDARY)).insert(box) }
end

layout = RBA::Layout.new
layout.read($input)
merge_replicas(layout)
bound_macros(layout)
options = RBA::SaveLayoutOptions.new
options.gds2_write_timestamps = false
layout.write($output, options)
