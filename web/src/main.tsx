import { createRoot } from "react-dom/client";
import { Shaker } from "./Shaker";
import "./style.css";

const root = document.getElementById("root");
if (root) createRoot(root).render(<Shaker />);
