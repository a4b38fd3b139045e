// Runs beside the scripts of the block editor, and defines complaints(markup) and edited(markup).
() => {
  const { blocks, blockLibrary, richText } = window.wp;
  blockLibrary.registerCoreBlocks();
  blocks.setFreeformContentHandlerName("core/freeform");

  // With its older versions at hand, the editor would accept outdated markup and silently rewrite it.
  for (const type of blocks.getBlockTypes()) delete type.deprecated;

  const complaint = ({ name, attributes, isValid, originalContent }) => {
    if (name === "core/freeform") return `classic block: ${originalContent}`;
    if (name === "core/missing") return `unregistered block ${attributes.originalName}`;
    if (isValid) return null;
    const expected = blocks.getSaveContent(name, attributes);
    return `invalid or deprecated ${name}: ${originalContent}\n  the editor expects: ${expected}`;
  };
  const within = (block) => [complaint(block), ...block.innerBlocks.flatMap(within)];

  window.complaints = (markup) => blocks.parse(markup).flatMap(within).filter(Boolean);

  // Typing in a block passes its text through the editor's own model of formats.
  const { RichTextData, create } = richText;
  const retype = (holder) => {
    for (const [key, value] of Object.entries(holder)) {
      if (value instanceof RichTextData) holder[key] = new RichTextData(create({ html: value }));
      else if (value && typeof value === "object") retype(value);
    }
    return holder;
  };
  window.edited = (markup) => blocks.serialize(retype(blocks.parse(markup)));
};
