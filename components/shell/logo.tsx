const PRODUCT_NAME = "Skillyard";

export function Logo() {
  return (
    <span className="flex items-center gap-2 text-[15px] font-semibold tracking-tight">
      <svg viewBox="0 0 24 24" aria-hidden className="size-5.5">
        <rect width="24" height="24" rx="6" fill="#2f56d0" />
        <path fill="#fff" d="M5 13h6v6H5zm8 0h6v6h-6zM9 5h6v6H9z" />
      </svg>
      {PRODUCT_NAME}
    </span>
  );
}
